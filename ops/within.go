package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// GatherWithin takes entries from each sequence of a level, by their positions in it. Indices has a
// sequence of positions for each sequence of x, as [ArgSort] gives. It may instead have one position for
// each, as [ArgMax] gives, or be one position for all; then the level goes.
func GatherWithin(x *ragged.Tensor, level int, indices any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("GatherWithin", func() *ragged.Tensor { return GatherWithin(x, level, indices) }, "x level indices", x, level, indices)
	}
	const op fault.Op = "GatherWithin"
	l := levelOf(op, "x", x, level)
	given, positions := l.positions(op, "indices", indices)
	return l.each(given.WithElements(l.take(positions)))
}

// ScatterWithin is [Scatter] within each sequence of a level. Indices are as for [GatherWithin], and
// updates is structured like its result.
func ScatterWithin(x *ragged.Tensor, level int, indices any, updates *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ScatterWithin", func() *ragged.Tensor { return ScatterWithin(x, level, indices, updates) }, "x level indices updates", x, level, indices, updates)
	}
	l, targets, u := scatterWithinArguments("ScatterWithin", x, level, indices, updates)
	return l.refilled(scatter(l.Child(), targets, u))
}

// ScatterAddWithin is [ScatterAdd] within each sequence of a level, with the arguments of [ScatterWithin].
func ScatterAddWithin(x *ragged.Tensor, level int, indices any, updates *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ScatterAddWithin", func() *ragged.Tensor { return ScatterAddWithin(x, level, indices, updates) }, "x level indices updates", x, level, indices, updates)
	}
	const op fault.Op = "ScatterAddWithin"
	l, targets, u := scatterWithinArguments(op, x, level, indices, updates)
	if l.Child().Kind() == array.Level {
		panic(op.Errorf("the entries of that level are sequences, but only dense rows can be added to; pass -1 for the innermost level"))
	}
	return l.refilled(scatterAdd(op, l.Child(), targets, u))
}

func scatterWithinArguments(op fault.Op, x *ragged.Tensor, number int, indices any, updates *ragged.Tensor) (level, device.Buffer, *array.Array) {
	l := levelOf(op, "x", x, number)
	given, targets := l.positions(op, "indices", indices)
	u := operand{"updates", tree(updates).On(op, "updates", l.Device())}
	entries := underElements(op, u, operand{"indices", tree(l.around(given))})
	if !array.SameType(entries, l.Child()) {
		panic(op.Errorf("for each index, updates has %s, but x has %s%s", entries.EntryType(), l.Child().EntryType(), promotionHint(entries, l.Array)))
	}
	return l, targets, entries
}

// positions checks indices within the level's sequences. It returns them with one entry for each sequence,
// and as positions that count through all sequences.
func (l level) positions(op fault.Op, name string, indices any) (given *array.Array, positions device.Buffer) {
	whole := operand{name, integersIn(op, name, l.Device(), indices)}
	if l.number == Whole || whole.IsScalar() {
		given = copies(whole.AsEntry(), l.Len())
	} else {
		checkLevels(op, l.x, whole, l.above)
		given = whole.Under(l.above)
	}
	var groups device.Buffer
	if given.Kind() != array.Leaf {
		groups = elementOffsets(given)
	}
	values := given.Elements().Data()
	positions = l.Device().Alloc(dtype.Int64, values.Len())
	if !l.Device().Resolve(positions, values, groups, l.Offsets()) {
		sequences := owners(elementOffsets(given))
		lengths := lookUp(device.Lengths(l.Offsets()), sequences)
		i := device.Trues(device.Map(device.LessEqual, less(values, lengths), less(values, constant(values, 0)))).Int(0)
		panic(op.Errorf("%s is %d, but %s", elementName(whole, i), values.Int(i), fault.Range(l.path(sequences.Int(i)), lengths.Int(i))))
	}
	return given, positions
}

// elementOffsets returns the offsets of a node's entries into its elements.
func elementOffsets(node *array.Array) device.Buffer {
	switch {
	case node.Kind() != array.Level:
		return evenOffsets(node.Device(), node.Len(), node.Width())
	case node.Child().Kind() == array.Leaf:
		return node.Offsets()
	}
	return lookUp(elementOffsets(node.Child()), node.Offsets())
}
