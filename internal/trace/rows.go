package trace

import (
	"maps"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// rows is cotangents for some rows of a column, which wait to be added to its sum all at once.
type rows struct {
	width           int
	indices, values []device.Buffer
	size            int // elements in values
}

// AddRows adds row k of values, of width elements, to row indices[k] of the cotangent of input i. A loop that
// takes a few rows at a time from a large column costs what those rows do, and not the column each time.
func (in Inputs) AddRows(i int, indices, values device.Buffer, width int) {
	step := in.steps[i]
	if step < 0 {
		return
	}
	b, size := in.walk, in.walk.steps[step].size
	batch := rows{width, []device.Buffer{indices}, []device.Buffer{values}, values.Len()}
	if b.mirror != nil { // which shows each step's share
		in.Add(i, batch.addedTo(device.Buffer{}, size))
		return
	}
	waiting := b.waitingFor(step)
	if waiting.rows == nil {
		waiting.rows = map[int]rows{}
	}
	old := waiting.rows[width]
	waiting.rows[width] = rows{width, append(old.indices, indices), append(old.values, values), old.size + batch.size}
	if old.size+batch.size >= size {
		b.addRows(step)
	}
}

func (b *Backward) addRows(step int) {
	s := &b.sums[step]
	if s.waiting.rows == nil {
		return
	}
	for _, width := range slices.Sorted(maps.Keys(s.waiting.rows)) {
		s.value, s.owned = s.waiting.rows[width].addedTo(s.value, b.steps[step].size), true
	}
	s.waiting.rows = nil
}

func (r rows) addedTo(base device.Buffer, size int) device.Buffer {
	values := joined(r.values)
	sum := values.Device().Alloc(values.DType(), size)
	sum.Device().ScatterAdd(sum, base, joined(r.indices), values, r.width)
	return sum
}
