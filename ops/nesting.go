package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Flatten removes one level and moves no rows. Removing level 0 turns books of sentences into sentences;
// removing level 1 joins the sentences of each book. A null sequence of that level counts as empty.
func Flatten(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Flatten", func() *ragged.Tensor { return Flatten(x, level) }, "x level", x, level)
	}
	a := tree(x)
	level = a.Level("Flatten", "x", level)
	removed := a.Under(level)
	if level == 0 {
		return tensor(removed.Child())
	}
	above := a.Under(level - 1)
	joined := array.NewLevel(lookUp(removed.Offsets(), above.Offsets()), removed.Child())
	return tensor(a.WithUnder(level-1, joined.WithValid(above.Valid())))
}

// Unflatten adds a level and moves no rows: it groups the items of x into sequences of the given lengths.
// Nested lengths cut up each sequence of x instead, so Unflatten(Flatten(x, k), Count(x, k)) is x.
func Unflatten(x *ragged.Tensor, lengths any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Unflatten", func() *ragged.Tensor { return Unflatten(x, lengths) }, "x lengths", x, lengths)
	}
	const op fault.Op = "Unflatten"
	a := operand{"x", tree(x).WithItems(op, "x")}
	given := valueOn(op, "lengths", a.Device(), lengths)
	depth, sizes := given.Levels(), given.Rows().Integers(op, "lengths")
	if depth == 0 {
		return tensor(array.NewLevel(array.Grouping{Op: op, Name: "lengths", Count: a.Len(), Noun: "item"}.CheckLengths(sizes), a.Array))
	}
	bounds := device.Scan(countsIn(op, "lengths", a.Device(), tensor(given)).Rows().Data())
	groups := given.Under(depth - 1)
	summed := given.WithUnder(depth-1, array.NewLevel(lookUp(bounds, groups.Offsets()), groups.Child()))
	checkImplied(op, a, operand{"lengths", summed}, depth, "lengths%s sums to %d, but x%[1]s has length %[3]d")
	return tensor(withNullsOf(given, depth, a.Array).WithUnder(depth, array.NewLevel(bounds, a.Under(depth))))
}

// Chunk cuts each sequence of a level into pieces of size entries, the last perhaps shorter, which adds a
// level and moves no rows. Chunk(x, Whole, 32) makes batches.
func Chunk(x *ragged.Tensor, level, size int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Chunk", func() *ragged.Tensor { return Chunk(x, level, size) }, "x level size", x, level, size)
	}
	const op fault.Op = "Chunk"
	l := levelOf(op, "x", x, level)
	checkPositive(op, "size", size)
	offsets, bounds := chunks(l.Offsets(), size)
	return l.regrouped(offsets, array.NewLevel(bounds, l.Child()))
}

// WithValues returns the levels of x over other rows, as many as x has. WithValues(x, f(x.Values())) maps
// a function of dense rows over x. If rows has levels of its own, they come under those of x.
func WithValues(x *ragged.Tensor, rows any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("WithValues", func() *ragged.Tensor { return WithValues(x, rows) }, "x rows", x, rows)
	}
	const op fault.Op = "WithValues"
	a := tree(x).WithItems(op, "x")
	values := valueOn(op, "rows", a.Device(), rows).WithItems(op, "rows")
	if values.Len() != a.Rows().Len() {
		panic(op.Errorf("rows has %s, but x has %s; want one for each", fault.Count(values.Len(), "item"), fault.Count(a.Rows().Len(), "row")))
	}
	return tensor(a.WithUnder(a.Levels(), values))
}
