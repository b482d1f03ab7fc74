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
	levels := levelsAlike(op, number, xs)
	first := levels[0]
	if offsets, entries, ok := joinSparse(levels); ok {
		return first.regrouped(offsets, entries)
	}
	groups, pieces := interleave(levels)
	offsets := lookUp(pieces.Offsets(), groups)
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

// joinSparse joins sequences of which most are empty and none is null, by a plan for only those that hold something.
func joinSparse(levels []level) (offsets device.Buffer, entries *array.Array, ok bool) {
	first := levels[0]
	if slices.ContainsFunc(levels, func(l level) bool { return l.number != l.above || l.Valid().Present() || l.Child().Len() >= l.Len() }) {
		return offsets, nil, false
	}
	offsets = first.Offsets()
	for _, l := range levels[1:] {
		offsets = add(offsets, l.Offsets())
	}
	plan := grid(device.Trues(device.Occupied(offsets)), len(levels), first.Len())
	return offsets, array.Take(device.Rows(plan), sequencesOf(levels)...).Child(), true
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
	levels := levelsAlike("Stack", level, xs)
	groups, pieces := interleave(levels)
	return levels[0].around(array.NewLevel(groups, pieces.Masked(pieces.Valid())))
}

// interleave takes sequence 0 of each argument, then sequence 1 of each, and so on. Groups bounds each round.
func interleave(levels []level) (groups device.Buffer, pieces *array.Array) {
	dev, n := levels[0].Device(), levels[0].Len()
	return evenOffsets(dev, n, len(levels)), array.Take(device.Rows(transposition(dev, len(levels), n)), sequencesOf(levels)...)
}

func sequencesOf(levels []level) []*array.Array {
	parts := make([]*array.Array, len(levels))
	for i, l := range levels {
		parts[i] = l.Array
	}
	return parts
}

// levelsAlike returns one level of each argument, checked to have as many sequences of one type.
func levelsAlike(op fault.Op, number int, xs []*ragged.Tensor) []level {
	if number != Columns || len(xs) == 0 {
		alike(op, xs)
	}
	levels := make([]level, len(xs))
	for i, x := range xs {
		l := levelOf(op, partName(i), x, number)
		levels[i] = l
		if first := levels[0]; number != Whole {
			l.x.On(op, l.x.name, first.Device())
			checkLevels(op, first.x, l.x, max(first.above, l.above))
			if !array.SameType(l.Child(), first.Child()) {
				panic(op.Errorf("%s is %s, but xs[0] is %s; only their numbers of columns may differ%s",
					l.x.name, l.x.Type(), first.x.Type(), promotionHint(l.Array, first.Array)))
			}
		}
	}
	return levels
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
