package ops

import (
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Concat returns the items of all its arguments, which have one type, end to end.
func Concat(xs ...*ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Concat", func() *ragged.Tensor { return Concat(xs...) }, "xs", slices.Clone(xs))
	}
	return tensor(array.Concat(alike("Concat", xs)...))
}

// ConcatSequences joins innermost sequence i of every argument into one. The arguments have one type, as
// many sequences, and the same outer levels. A joined sequence is null only if all its parts are.
func ConcatSequences(xs ...*ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ConcatSequences", func() *ragged.Tensor { return ConcatSequences(xs...) }, "xs", slices.Clone(xs))
	}
	return concatWithin("ConcatSequences", -1, xs)
}

// ConcatWithin is [ConcatSequences] for the sequences of any level. With [Columns], it sets rows side by side.
func ConcatWithin(level int, xs ...*ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ConcatWithin", func() *ragged.Tensor { return ConcatWithin(level, xs...) }, "level xs", level, slices.Clone(xs))
	}
	return concatWithin("ConcatWithin", level, xs)
}

func concatWithin(op fault.Op, number int, xs []*ragged.Tensor) *ragged.Tensor {
	if joined, ok := sideBySide(number, xs); ok {
		return tensor(joined)
	}
	levels, groups, pieces := interleave(op, number, xs)
	first, offsets := levels[0], lookUp(pieces.Offsets(), groups)
	if pieces.Valid().Present() {
		first.Array = first.WithValid(device.Reduce(device.Greatest, pieces.Valid(), groups, 1))
	}
	return first.resized(offsets, pieces.Child(), func(int) (columns int) {
		for _, l := range levels {
			columns += l.size()
		}
		return columns
	})
}

// sideBySide joins the columns of rows, if those go together and that needs no plan.
func sideBySide(number int, xs []*ragged.Tensor) (*array.Array, bool) {
	if number != Columns || len(xs) == 0 {
		return nil, false
	}
	first, bands, parts, width := tree(xs[0]), make([]device.Columns, len(xs)), make([]*array.Array, len(xs)), 0
	for k, x := range xs {
		a := tree(x)
		if !hasBlockOfColumns(a) || a.Elements().Len() == 0 || a.Device() != first.Device() || a.Levels() != first.Levels() ||
			a.Len() != first.Len() || !sameLevels(a, first, a.Levels()) || !array.SameType(a.Rows().Child(), first.Rows().Child()) {
			return nil, false
		}
		bands[k], parts[k] = device.Columns{First: width, Count: a.Rows().Width()}, a.Elements()
		width += bands[k].Count
	}
	for k := range bands {
		bands[k].Width = width
	}
	shape := first.Rows().Dims()
	shape[1] = width / first.Rows().Child().Width()
	matrix := device.ByRows(first.Device(), first.DType(), shape[0], width, func(p device.Piece) device.Buffer {
		like := p.Rows(parts[0].Data())
		rows := like.Device().Alloc(like.DType(), like.Len()/bands[0].Count*width)
		for k, band := range bands {
			band.Set(rows, p.Rows(parts[k].Data()))
		}
		return rows
	})
	joined := array.Derive(matrix, trace.Relation{}, func(g device.Buffer, in trace.Inputs) {
		for k, band := range bands {
			if in.Wants(k) {
				in.Add(k, band.Of(g))
			}
		}
	}, parts...)
	return first.WithUnder(first.Levels(), array.NewDense(joined, shape)), true
}

// Stack is [ConcatWithin] with the parts kept apart, which adds a level. Stack(Whole, a, b) is [a b], and
// Stack(0, a, b) is [[a[0] b[0]] [a[1] b[1]] …].
func Stack(level int, xs ...*ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Stack", func() *ragged.Tensor { return Stack(level, xs...) }, "level xs", level, slices.Clone(xs))
	}
	levels, groups, pieces := interleave("Stack", level, xs)
	return levels[0].around(array.NewLevel(groups, pieces.Masked(pieces.Valid())))
}

// interleave takes sequence 0 of each argument, then sequence 1 of each, and so on. Groups bounds each round.
func interleave(op fault.Op, number int, xs []*ragged.Tensor) (levels []level, groups device.Buffer, pieces *array.Array) {
	if number != Columns || len(xs) == 0 {
		alike(op, xs)
	}
	parts := make([]*array.Array, len(xs))
	for i, x := range xs {
		l := levelOf(op, partName(i), x, number)
		levels, parts[i] = append(levels, l), l.Array
		if first := levels[0]; number != Whole {
			l.x.On(op, l.x.name, first.Device())
			checkLevels(op, first.x, l.x, max(first.above, l.above))
			if !array.SameType(l.Child(), first.Child()) {
				panic(op.Errorf("%s is %s, but xs[0] is %s; only their numbers of columns may differ%s",
					l.x.name, l.x.Type(), first.x.Type(), promotionHint(l.Array, first.Array)))
			}
		}
	}
	dev, n := parts[0].Device(), parts[0].Len()
	return levels, evenOffsets(dev, n, len(xs)), array.Take(device.Rows(transposition(dev, len(xs), n)), parts...)
}

// partName spares the usual two arguments the cost of building a name that only an error needs.
func partName(i int) string {
	if i < 2 {
		return [...]string{"xs[0]", "xs[1]"}[i]
	}
	return "xs[" + strconv.Itoa(i) + "]"
}

func alike(op fault.Op, xs []*ragged.Tensor) []*array.Array {
	if len(xs) == 0 {
		panic(op.Errorf("got no tensors; want at least one"))
	}
	first := tree(xs[0]).WithItems(op, "xs[0]")
	parts := make([]*array.Array, len(xs))
	for i, x := range xs {
		parts[i] = tree(x).Like(op, partName(i), first, "xs[0]")
	}
	return parts
}
