package ops

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// ToSteps turns sequences into time steps, as a recurrent network consumes them: step t holds entry t of
// every sequence that is longer than t, in rank order. X is in its original order, and its items have the
// lengths that the table ranked.
func ToSteps(x *ragged.Tensor, table *RankTable) *ragged.List {
	const op fault.Op = "ToSteps"
	a := table.ranking(op, x)
	a.Level(op, "x", 0)
	if !device.SameInts(a.Offsets(), table.offsets) {
		i, mine, ranked := firstLengthDifference(a.Offsets(), table.offsets)
		panic(op.Errorf("sequence %d of x has length %d, but the table ranked one of length %d there; "+
			"pass x in its original order, with ops.Rank(x, 0)", i, mine, ranked))
	}
	bounds := table.stepBounds(op)
	packed := array.Take(device.Rows(table.stepSources(bounds)), a.Child())
	return splitIntoList(packed, device.Download[int](bounds))
}

// FromSteps undoes [ToSteps]: it returns the sequences, in their original order. The steps may hold
// anything, as long as step t has one item for every sequence that is longer than t.
func FromSteps(steps *ragged.List, table *RankTable) *ragged.Tensor {
	const op fault.Op = "FromSteps"
	c := tensorsOf(op, "steps", steps)
	bounds := table.given(op).stepBounds(op)
	sizes := device.Download[int](device.Lengths(bounds))
	if c.Len() != len(sizes) {
		panic(op.Errorf("got %s, but the table's longest sequence has length %d", fault.Count(c.Len(), "step"), len(sizes)))
	}
	parts := c.Items
	if len(parts) == 0 {
		parts = []*array.Array{noRows(op, c).To(bounds.Device())}
	}
	for t, step := range c.Items {
		name := fmt.Sprint("step ", t)
		if step == nil {
			panic(op.Errorf("%s is unset", name))
		}
		if step.On(op, name, bounds.Device()).Like(op, name, parts[0], "step 0").Len() != sizes[t] {
			panic(op.Errorf("%s has %s, but the table has %s longer than %d",
				name, fault.Count(step.Len(), "item"), fault.Count(sizes[t], "sequence"), t))
		}
	}
	entries := array.Take(device.Rows(device.Inverse(table.stepSources(bounds))), parts...)
	return tensor(array.NewLevel(table.offsets, entries).WithValid(table.valid))
}

// stepBounds returns the offsets of the time steps, were they laid end to end.
func (t *RankTable) stepBounds(op fault.Op) device.Buffer {
	dev, lengths := t.order.Device(), device.Lengths(t.offsets)
	_, longest := device.Extent(lengths, device.Buffer{})
	checkListLength(op, longest)
	ending := dev.Alloc(dtype.Int64, longest+1) // how many sequences have each length
	dev.ScatterAdd(ending, device.Buffer{}, lengths, device.Iota(dev, t.Len(), 1, 0), 1)
	ended := device.Scan(ending).Slice(1, longest+1)
	return device.Scan(device.Map(device.Sub, device.Constant(dev, dtype.Int64, t.Len()), ended))
}

// stepSources returns, for each entry of the steps laid end to end, its position in the sequences.
func (t *RankTable) stepSources(bounds device.Buffer) device.Buffer {
	dev, steps := t.order.Device(), bounds.Len()-1
	// Every step is a prefix of the ranked sequences.
	prefixes := device.Runs{Starts: device.Iota(dev, steps, 0, 0), Bounds: bounds, Total: bounds.Int(steps)}
	sources := prefixes.Move(1, device.Rows(t.order).Move(1, t.offsets))
	dev.Spread(device.Add, sources, sources, device.Iota(dev, steps, 0, 1), bounds)
	return sources
}
