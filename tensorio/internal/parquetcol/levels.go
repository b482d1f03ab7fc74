package parquetcol

import (
	"bytes"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// levels are the repetition and definition levels of a column chunk. Either is nil where it can only be 0.
type levels struct {
	n                      int
	repetition, definition []byte
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// structure returns a node's null flags, and the offsets of a Level. The loops over levels have no branch that
// depends on them: each writes to the next place, which only an entry keeps.
func (l levels) structure(f *source.File, n, leaf *node, values int) part {
	p := part{entries: l.n}
	switch {
	case n == leaf && values == l.n:
		return p
	case n.kind == array.Level:
		p.offsets = l.offsets(f, n)
		p.entries = p.offsets.Len() - 1
	case l.repetition != nil:
		p.entries = l.entries(n)
	}
	if l.anyBetween(n.exists, n.defined) {
		p.valid = f.Alloc(dtype.Bool, p.entries+1)
		flags, k := column.View[byte](p.valid), 0
		for i, level := range l.definition {
			flags[k] = byte(one(level >= n.defined))
			k += one(level >= n.exists) & one(l.repetition == nil || l.repetition[i] <= n.repeats)
		}
		p.valid, p.nulls = p.valid.Slice(0, k), bytes.Count(flags[:k], []byte{0})
	}
	return p
}

// anyBetween reports whether any definition level is at least lo and below hi.
func (l levels) anyBetween(lo, hi uint8) bool {
	for level := lo; level < hi; level++ {
		if bytes.IndexByte(l.definition, level) >= 0 {
			return true
		}
	}
	return false
}

func (l levels) entries(n *node) (count int) {
	if n.exists == 0 {
		return bytes.Count(l.repetition, []byte{0})
	}
	definition := l.definition[:len(l.repetition)]
	for i, level := range l.repetition {
		count += one(level <= n.repeats) & one(definition[i] >= n.exists)
	}
	return count
}

func (l levels) offsets(f *source.File, n *node) device.Buffer {
	buffer := f.Alloc(dtype.Int64, l.entries(n)+1)
	offsets, definition := column.View[int](buffer), l.definition[:len(l.repetition)]
	k, items, repeats, exists, defined := 0, 0, n.repeats, n.exists, n.defined
	for i, level := range l.repetition {
		offsets[k] = items
		k += one(level <= repeats) & one(definition[i] >= exists)
		items += one(level <= repeats+1) & one(definition[i] > defined)
	}
	if offsets[k] = items; offsets[0] != 0 {
		panic(source.Errorf("the first value continues a list: the file is damaged"))
	}
	return buffer
}
