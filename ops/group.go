package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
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
	rows.RefuseNulls(op, "keys")
	g := groupsOf(ordinals(rows), l.Offsets())
	return l.regrouped(g.offsets, array.NewLevel(g.bounds, l.take(g.order)))
}

// Unique returns the distinct entries of each sequence of a level, in the order of [Sort]. All NaNs count as one.
func Unique(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Unique", func() *ragged.Tensor { return Unique(x, level) }, "x level", x, level)
	}
	const op fault.Op = "Unique"
	l := levelOf(op, "x", x, level)
	t := tallyOf(op, l.Child(), l.Offsets())
	return l.regrouped(t.offsets, t.entries)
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
	if sequences.Len() == 2 && keys.DType() == dtype.Int64 {
		if least, greatest := device.Extent(keys, device.Buffer{}); least >= 0 && greatest < keys.Len() {
			order, bounds := grouped(keys, greatest+1)
			if shortest, _ := device.LengthRange(bounds); shortest == 0 {
				sizes := device.Lengths(bounds)
				bounds = device.Scan(lookUp(sizes, device.Trues(device.Cast(sizes, dtype.Bool))))
			}
			return groups{order, evenOffsets(keys.Device(), 1, bounds.Len()-1), bounds}
		}
	}
	g := groups{order: sequenceOrder(keys, sequences, Ascending)}
	g.offsets, g.bounds = runs(device.Keys{Values: lookUp(keys, g.order)}, sequences)
	return g
}

// tally is the distinct entries of each sequence, in order.
type tally struct {
	entries *array.Array
	offsets device.Buffer
	counts  func() device.Buffer
}

func tallyOf(op fault.Op, entries *array.Array, sequences device.Buffer) tally {
	entries.RefuseNulls(op, "x")
	switch {
	case isPlainLeaf(entries):
		sorted := sortedValues(entries.Data(), sequences, Ascending)
		offsets, bounds := runs(device.Keys{Values: sorted}, sequences)
		return tally{array.NewLeaf(lookUp(sorted, bounds.Starts())), offsets, func() device.Buffer { return device.Lengths(bounds) }}
	case entries.Kind() == array.Text && sequences.Len() == 2:
		d := dictionaryOf(keysOf(entries))
		n := d.order.Len()
		counts := func() device.Buffer { return lookUp(device.Count(d.ids, n), d.order) }
		return tally{array.Take(device.Rows(lookUp(d.firsts, d.order)), entries), evenOffsets(entries.Device(), 1, n), counts}
	}
	g := groupsOf(ordinals(entries), sequences)
	firsts := lookUp(g.order, g.bounds.Starts())
	return tally{array.Take(device.Rows(firsts), entries), g.offsets, func() device.Buffer { return device.Lengths(g.bounds) }}
}

// runs cuts each sequence wherever the key changes. Offsets groups the runs, and bounds their entries.
func runs(keys device.Keys, sequences device.Buffer) (offsets, bounds device.Buffer) {
	dev, n := sequences.Device(), keys.Len()
	cuts := dev.Alloc(dtype.Bool, n+1)
	if n > 1 {
		changes(cuts.Slice(1, n), keys)
	}
	dev.Mark(cuts, sequences)
	return compacted(sequences, cuts)
}

// changes sets mask[i] to whether key i+1 differs from key i. NaN ties with NaN.
func changes(mask device.Buffer, keys device.Keys) {
	dev, before, after := mask.Device(), keys.Slice(0, mask.Len()), keys.Slice(1, keys.Len())
	if keys.Offsets.Present() {
		dev.Compare(device.Equal, mask, before, after)
	} else {
		dev.Map(device.Equal, mask, before.Values, after.Values)
	}
	dev.Map(device.Equal, mask, mask, constant(mask, 0))
	if keys.Values.DType().IsFloat() {
		isNumber := equal(keys.Values, keys.Values)
		dev.Map(device.Min, mask, mask, device.Map(device.Max, isNumber.Starts(), isNumber.Ends()))
	}
}
