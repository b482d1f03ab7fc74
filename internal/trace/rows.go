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
	s := &b.sums[step]
	if s.waiting == nil {
		s.waiting = map[int]rows{}
	}
	old := s.waiting[width]
	s.waiting[width] = rows{width, append(old.indices, indices), append(old.values, values), old.size + batch.size}
	if old.size+batch.size >= size {
		b.total(step)
	}
}

// total returns the cotangent of a step's column so far.
func (b *Backward) total(step int) device.Buffer {
	b.addBands(step)
	s := &b.sums[step]
	if s.waiting == nil {
		return s.value
	}
	for _, width := range slices.Sorted(maps.Keys(s.waiting)) {
		s.value, s.owned = s.waiting[width].addedTo(s.value, b.steps[step].size), true
	}
	s.waiting = nil
	return s.value
}

func (r rows) addedTo(base device.Buffer, size int) device.Buffer {
	indices, values := r.indices[0], r.values[0]
	if len(r.indices) > 1 {
		indices, values = device.Join(r.indices...), device.Join(r.values...)
	}
	sum := values.Device().Alloc(values.DType(), size)
	sum.Device().ScatterAdd(sum, base, indices, values, r.width)
	return sum
}
