package ops

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// ToSteps turns sequences into time steps, as a recurrent network consumes them: step t holds entry t of
// every sequence that is longer than t, in rank order. X is in its original order, and its items have the
// lengths that the table ranked. With the table of an inner level, x may keep the levels above that.
func ToSteps(x *ragged.Tensor, table *RankTable) *ragged.List {
	if trace.Wanted() {
		return recorded("ToSteps", func() *ragged.List { return ToSteps(x, table) }, "x table", x, table)
	}
	const op fault.Op = "ToSteps"
	a := tree(x).WithItems(op, "x").On(op, "x", table.given(op).order.Device())
	if depth := table.outline.Levels(); depth > 1 && sameLevels(a, table.outline, depth) {
		a = a.Under(depth - 1)
	}
	table.ranking(op, tensor(a))
	a.Level(op, "x", 0)
	if !device.SameInts(a.Offsets(), table.offsets) {
		path, mine, ranked := firstMismatch(a, array.NewLevel(table.offsets, table.outline.Rows()), 1)
		panic(op.Errorf("x%s has length %d, but the table ranked one of length %d there; "+
			"pass x in its original order, with ops.Rank(x, 0)", path, mine, ranked))
	}
	bounds := table.stepBounds(op)
	packed := array.Take(device.Rows(table.stepSources(bounds)), a.Child())
	return splitIntoList(packed, device.Download[int](bounds))
}

// FromSteps undoes [ToSteps]: it returns the sequences, in their original order and under any levels
// that were above the ranked one. The steps may hold anything, as long as step t has one item for every
// sequence that is longer than t.
func FromSteps(steps *ragged.List, table *RankTable) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("FromSteps", func() *ragged.Tensor { return FromSteps(steps, table) }, "steps table", steps, table)
	}
	const op fault.Op = "FromSteps"
	c := tensorsOf(op, "steps", steps)
	bounds := table.given(op).stepBounds(op)
	sizes := device.Download[int](device.Lengths(bounds))
	if c.Len() != len(sizes) {
		panic(op.Errorf("got %s, but the table's longest sequence has length %d", fault.Count(c.Len(), "step"), len(sizes)))
	}
	parts := c.Items
	if len(parts) == 0 {
		parts = []*array.Array{noRows(op, c.Header).To(bounds.Device())}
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
	return tensor(table.outline.WithUnder(table.outline.Levels(), table.fromSteps(bounds, parts...)))
}

// fromSteps returns the entries of time steps, which have the given bounds, to the order of their sequences.
func (t *RankTable) fromSteps(bounds device.Buffer, steps ...*array.Array) *array.Array {
	// An entry lies as far into its step as its sequence is ranked.
	places := prefixes(t.offsets).Move(1, bounds)
	places.Device().Spread(device.Add, places, places, device.Inverse(t.order), t.offsets)
	if len(steps) > 2 && steps[0].Kind() == array.Leaf { // searching the steps for each would cost more than a copy
		return array.Take(device.Rows(places), array.Concat(steps...))
	}
	return array.Take(device.Rows(places), steps...)
}

// stepBounds returns the offsets of the time steps, were they laid end to end.
func (t *RankTable) stepBounds(op fault.Op) device.Buffer {
	lengths := device.Lengths(t.offsets)
	_, longest := device.Extent(lengths, device.Buffer{})
	checkListLength(op, longest)
	return device.Scan(exceeding(lengths, longest))
}

// exceeding counts, for each number below most, the sizes that are greater. No size is above most.
// It turns the lengths of sequences into the sizes of their time steps, and back.
func exceeding(sizes device.Buffer, most int) device.Buffer {
	return sub(constant(sizes, sizes.Len()), device.Scan(histogram(sizes, most+1)).Slice(1, most+1))
}

// stepSources returns, for each entry of the steps laid end to end, its position in the sequences.
func (t *RankTable) stepSources(bounds device.Buffer) device.Buffer {
	dev, steps := t.order.Device(), bounds.Len()-1
	// Every step is a prefix of the ranked sequences.
	sources := prefixes(bounds).Move(1, lookUp(t.offsets, t.order))
	dev.Spread(device.Add, sources, sources, device.Iota(dev, steps, 0, 1), bounds)
	return sources
}
