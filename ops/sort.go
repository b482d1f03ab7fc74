package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Order is the direction of a sort.
type Order bool

// The directions of a sort.
const (
	Ascending  Order = false
	Descending Order = true
)

// Sort sorts the entries within each sequence of a level. Ties keep their order, and NaN is the greatest
// number. Strings, rows and sequences sort by their first difference, and records by their first field that differs.
func Sort(x *ragged.Tensor, level int, order Order) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Sort", func() *ragged.Tensor { return Sort(x, level, order) }, "x level order", x, level, order)
	}
	const op fault.Op = "Sort"
	l := levelOf(op, "x", x, level)
	if isPlainLeaf(l.Child()) {
		return l.refilled(array.NewLeaf(sortedValues(l.Child().Data(), l.Offsets(), order)))
	}
	return l.refilled(l.take(keyOrder(sortKeys(op, "x", l.Child()), l.Offsets(), order)))
}

// ArgSort returns the positions, within each sequence of a level, of its entries in the order of [Sort].
func ArgSort(x *ragged.Tensor, level int, order Order) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ArgSort", func() *ragged.Tensor { return ArgSort(x, level, order) }, "x level order", x, level, order)
	}
	const op fault.Op = "ArgSort"
	l := levelOf(op, "x", x, level)
	positions := local(keyOrder(sortKeys(op, "x", l.Child()), l.Offsets(), order), l.Offsets())
	return l.refilled(summary(positions, l.Offsets(), l.Child(), l.Offsets()))
}

// SortBy puts the items of x in the order in which [Sort] would put keys, one for each. Nested keys have
// the outer levels of x, and sort within the sequences of their innermost one. For several keys, [Zip] them.
func SortBy(x *ragged.Tensor, keys any, order Order) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("SortBy", func() *ragged.Tensor { return SortBy(x, keys, order) }, "x keys order", x, keys, order)
	}
	const op fault.Op = "SortBy"
	l, rows := keyed(op, x, "keys", keys)
	return l.refilled(l.take(keyOrder(sortKeys(op, "keys", rows), l.Offsets(), order)))
}

// keyed returns the level of x whose entries go one for one with the rows of keys, and those rows.
func keyed(op fault.Op, x *ragged.Tensor, name string, keys any) (level, *array.Array) {
	a := operand{"x", tree(x).WithItems(op, "x")}
	k := operand{name, valueOn(op, name, a.Device(), keys).WithItems(op, name)}
	checkLevels(op, a, k, k.Levels())
	return levelOver(op, a, k.Levels()), k.Rows()
}

// keyOrder returns the positions of keys, stably sorted within each sequence.
func keyOrder(keys device.Keys, offsets device.Buffer, order Order) device.Buffer {
	if !keys.Offsets.Present() {
		return sequenceOrder(keys.Values, offsets, order)
	}
	positions := offsets.Device().Alloc(dtype.Int64, keys.Len())
	offsets.Device().SortStrings(positions, keys, offsets, order == Descending)
	return positions
}

// isPlainLeaf reports whether entries are single values that may be sorted without noting where each goes.
func isPlainLeaf(entries *array.Array) bool { return entries.Kind() == array.Leaf && isPlain(entries) }

func sortedValues(values, offsets device.Buffer, order Order) device.Buffer {
	sorted := values.Device().Alloc(values.DType(), values.Len())
	values.Device().SortValues(sorted, values, offsets, order == Descending)
	return sorted
}
