package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// GroupBy gathers the items of x that have equal keys into sequences, which adds a level. Groups come in
// the order of their keys, as [Unique] lists them, and items keep their order within a group. Keys are as
// for [SortBy], so nested keys form groups within each sequence.
func GroupBy(x *ragged.Tensor, keys any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("GroupBy", func() *ragged.Tensor { return GroupBy(x, keys) }, "x keys", x, keys)
	}
	const op fault.Op = "GroupBy"
	l, rows := keyed(op, x, "keys", keys)
	g := groupsOf(sortKeys(op, "keys", rows), l.Offsets())
	return l.regrouped(g.offsets, array.NewLevel(g.bounds, l.take(g.order)))
}

// Unique returns the distinct entries of each sequence of a level, in the order of [Sort]. All NaNs count as one.
func Unique(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Unique", func() *ragged.Tensor { return Unique(x, level) }, "x level", x, level)
	}
	const op fault.Op = "Unique"
	l := levelOf(op, "x", x, level)
	g := groupsOf(sortKeys(op, "x", l.Child()), l.Offsets())
	return l.regrouped(g.offsets, l.take(g.firsts()))
}

// RunLengths returns the lengths of the runs of equal entries in each sequence of a level.
// [Unflatten] takes them, to group entries without sorting.
func RunLengths(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("RunLengths", func() *ragged.Tensor { return RunLengths(x, level) }, "x level", x, level)
	}
	const op fault.Op = "RunLengths"
	l := levelOf(op, "x", x, level)
	offsets, bounds := runs(sortKeys(op, "x", l.Child()), l.Offsets())
	return l.regrouped(offsets, summary(device.Lengths(bounds), device.Buffer{}, l.Child(), bounds))
}

// groups is the plan that gathers equal keys within each sequence.
type groups struct {
	order   device.Buffer // the entries, sorted
	offsets device.Buffer // of each sequence, in groups
	bounds  device.Buffer // of each group, in order
}

func groupsOf(keys, sequences device.Buffer) groups {
	g := groups{order: sequenceOrder(keys, sequences, Ascending)}
	g.offsets, g.bounds = runs(lookUp(keys, g.order), sequences)
	return g
}

// firsts returns the position of each group's first entry.
func (g groups) firsts() device.Buffer { return lookUp(g.order, g.bounds.Starts()) }
