package parquetcol

import (
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// leafColumn is a column of the file. Its chunks decode into windows of one allocation, so joining them
// touches no fresh memory.
type leafColumn struct {
	file    *source.File
	path    []*node
	leaf    *node
	groups  []pq.RowGroup
	whole   values
	windows []values // for each row group
	parts   [][]part // for each row group, and each node of the path
}

func newLeafColumn(f *source.File, path []*node, groups []pq.RowGroup) *leafColumn {
	c := &leafColumn{file: f, path: path, leaf: path[len(path)-1], groups: groups, parts: make([][]part, len(groups))}
	source.Within(func() {
		starts := []int{0}
		for g, group := range groups {
			n := int(group.Columns[c.leaf.column].MetaData.NumValues)
			f.Spend(n, 1)
			starts = append(starts, starts[g]+n+one(c.leaf.element.Type.V == pq.ByteArray)) // n strings have n+1 offsets
		}
		c.whole = newValues(f, c.leaf.element, starts[len(groups)])
		for g := range groups {
			c.windows = append(c.windows, c.whole.window(starts[g], starts[g+1]))
		}
	}, "column %s", c.leaf.label)
	return c
}

func (v values) window(lo, hi int) values {
	if v.room = hi - lo; v.physical == pq.ByteArray {
		v.offsets = v.offsets[lo:hi]
		v.offsets[0] = 0
	} else {
		v.content = v.content[lo*v.width : lo*v.width : hi*v.width]
	}
	return v
}

func (c *leafColumn) readChunk(g int) {
	source.Within(func() {
		c.parts[g] = (&chunk{file: c.file, leaf: c.leaf, values: &c.windows[g]}).read(&c.groups[g].Columns[c.leaf.column], c.path)
	}, "row group %d, column %s", g, c.leaf.label)
}

// join gives the nodes of the path their parts.
func (c *leafColumn) join() {
	for k, n := range c.path {
		offsets := make([]device.Buffer, len(c.parts))
		for g, parts := range c.parts {
			n.part.entries, n.part.nulls, offsets[g] = n.part.entries+parts[k].entries, n.part.nulls+parts[k].nulls, parts[k].offsets
		}
		if n.part.offsets = offsets[0]; n.kind == array.Level && len(offsets) > 1 {
			n.part.offsets = c.file.Alloc(dtype.Int64, n.part.entries+1)
			column.JoinOffsets(column.View[int](n.part.offsets), 0, offsets)
		}
		if n.part.nulls > 0 {
			flags := make([]device.Buffer, len(c.parts))
			for g, parts := range c.parts {
				if flags[g] = parts[k].valid; !flags[g].Present() {
					flags[g] = device.Filled(cpu.Device, dtype.Bool, parts[k].entries, 1)
				}
			}
			n.part.valid = device.Join(flags...)
		}
	}
	c.whole.closeUp(c.windows)
	source.Within(func() { c.leaf.part.values = c.whole.typed(c.leaf.element) }, "column %s", c.leaf.label)
}

// closeUp makes the values of v's windows its own. A window has room to spare where lists are empty or null.
func (v *values) closeUp(windows []values) {
	if len(windows) == 1 {
		*v = windows[0]
		return
	}
	if v.physical != pq.ByteArray {
		for _, w := range windows {
			copy(v.extend(w.n), w.content)
		}
		return
	}
	texts, base := make([]device.Buffer, len(windows)), 0
	for g, w := range windows {
		ends := v.offsets[v.n+1:][:w.n]
		for i, end := range w.offsets[1:][:w.n] {
			ends[i] = base + end
		}
		texts[g], v.n, base = column.Adopt(dtype.Uint8, w.content), v.n+w.n, base+len(w.content)
	}
	v.content = column.View[byte](device.Join(texts...))
}
