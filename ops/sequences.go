package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Reverse reverses the rows within each innermost sequence.
func Reverse(x *ragged.Tensor) *ragged.Tensor {
	sequences, level := innermost("Reverse", "x", x)
	offsets, rows := sequences.Offsets(), sequences.Child()
	// Row i of the sequence [start, end) comes from row start + end - 1 - i.
	sources := device.Iota(rows.Device(), rows.Len(), -1, -1)
	rows.Device().Spread(device.Add, sources, sources, device.Map(device.Add, offsets.Starts(), offsets.Ends()), offsets)
	return tensor(tree(x).WithUnder(level+1, array.Take(device.Rows(sources), rows)))
}

// Expand repeats item i of x once for each row of like's innermost sequence i, inside the levels of like.
// X may also keep like's outer levels, as the result of pooling like's innermost level does.
func Expand(x, like *ragged.Tensor) *ragged.Tensor {
	const op fault.Op = "Expand"
	sequences, level := innermost(op, "like", like)
	items := tree(x).WithItems(op, "x").On(op, "x", sequences.Device())
	if sameLevels(items, tree(like), level) {
		items = items.Under(level)
	}
	if items.Len() != sequences.Len() {
		panic(op.Errorf("x has %s, but like has %s; want one for each",
			fault.Count(items.Len(), "item"), fault.Count(sequences.Len(), "innermost sequence")))
	}
	sources := device.Expand(device.Iota(items.Device(), items.Len(), 0, 1), sequences.Offsets(), sequences.Child().Len())
	return tensor(tree(like).WithUnder(level+1, array.Take(device.Rows(sources), items)))
}

// Flatten removes one level and moves no rows. Removing level 0 turns books of sentences into sentences;
// removing level 1 joins the sentences of each book. A null sequence of that level counts as empty.
func Flatten(x *ragged.Tensor, level int) *ragged.Tensor {
	a := tree(x)
	level = a.Level("Flatten", "x", level)
	removed := a.Under(level)
	if level == 0 {
		return tensor(removed.Child())
	}
	above := a.Under(level - 1)
	joined := array.NewLevel(device.Rows(above.Offsets()).Move(1, removed.Offsets()), removed.Child())
	return tensor(a.WithUnder(level-1, joined.WithValid(above.Valid())))
}

// sameLevels reports whether a has the first levels of b.
func sameLevels(a, b *array.Array, levels int) bool {
	for range levels {
		if a.Kind() != array.Level || !device.SameInts(a.Offsets(), b.Offsets()) {
			return false
		}
		a, b = a.Child(), b.Child()
	}
	return true
}
