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
	s := table.schedule(op)
	return splitIntoList(array.Take(device.Rows(s.sources()), a.Child()), device.Download[int](s.bounds))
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
	s := table.given(op).schedule(op)
	dev, sizes := s.bounds.Device(), device.Download[int](device.Lengths(s.bounds))
	if c.Len() != len(sizes) {
		panic(op.Errorf("got %s, but the table's longest sequence has length %d", fault.Count(c.Len(), "step"), len(sizes)))
	}
	parts := c.Items
	if len(parts) == 0 {
		parts = []*array.Array{noRows(op, c.Header).To(dev)}
	}
	for t, step := range c.Items {
		name := fmt.Sprint("step ", t)
		if step == nil {
			panic(op.Errorf("%s is unset", name))
		}
		if step.On(op, name, dev).Like(op, name, parts[0], "step 0").Len() != sizes[t] {
			panic(op.Errorf("%s has %s, but the table has %s longer than %d",
				name, fault.Count(step.Len(), "item"), fault.Count(sizes[t], "sequence"), t))
		}
	}
	return tensor(table.outline.WithUnder(table.outline.Levels(), s.fromSteps(parts...)))
}
