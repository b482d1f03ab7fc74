package library_test

import (
	"fmt"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// samples returns sequences of numbers, of wide rows, and with a null in place of the empty one.
func samples() (x, wide, nullable T) {
	return ragged.Of([][]float32{{1, 2}, {}, {3}}), ragged.Of([][][2]float32{{{1, 2}, {3, 4}}, {}, {{5, 6}}}),
		ragged.Of([]any{[]float32{1, 2}, nil, []float32{3}})
}

func plus(a, b T) T { return ops.Add(a, b) }

func second(_, b T) T { return b }

func TestSequencesUnderANullAreEmpty(t *testing.T) {
	type pair struct{ Lists [2][]int }
	type record struct{ A []int }
	records := ragged.Of([]*[]record{{{[]int{1}}, {[]int{2}}}, nil})
	for want, x := range map[string]T{
		"[0 2]": ragged.Of([]*[2][]int{nil, {{1}, {2}}}),
		"[2 0]": ops.Pad(records, nil).Field("A"),
		"[3 0]": ops.PadTo(records, 3, record{[]int{7}}).Field("A"),
		"[0]":   ragged.Of([]*pair{nil}).Field("Lists"),
	} {
		requirePrints(t, x.Lengths(0), want)
		requireRules(t, x)
	}
}

func TestNullsHideWhatTheOtherOperandHolds(t *testing.T) {
	x, _, _ := samples()
	ints, cut := ops.Cast(x, ragged.Int64), ops.Where([]bool{true, true, false}, x, nil)
	requirePrints(t, ops.Div(ops.Max(ints, 0), ops.Count(ints, 0)), "[1 null 3]")
	requirePrints(t, ops.Mod([]*[2]int{nil, {7, 8}}, [][2]int{{0, 0}, {4, 3}}), "[null [3 2]]")
	requirePrints(t, ops.Div([]*int{nil}, 0), "[null]")
	requireRefusal(t, func() { ops.Div(ops.Max(ints, 0), []int{0, 1, 1}) }, "b holds 0")
	requirePrints(t, ops.Add(cut, x), "[[2 4] [] null]")
	requirePrints(t, ops.Less(x, cut), "[[false false] [] null]")
	requirePrints(t, ops.Add(ragged.Record("v", x), ops.Where([]bool{false, true, true}, ragged.Record("v", x), nil)), "[null {v: []} {v: [6]}]")
	requirePrints(t, ops.Add(ops.Chunk(x, 0, 1), cut), "[[[2] [4]] [] null]")
	requirePrints(t, ops.VJP(ops.Abs, x, cut), "[[1 2] [] [0]]")
	requireRefusal(t, func() { ops.Add(cut, [][]float32{{1, 2}, {9}, {3}}) }, "a[1] has length 0, but b[1] has length 1")
}

func TestNullSequencesSurvive(t *testing.T) {
	x, _, ns := samples()
	mask, ids := ops.Greater(x, 1), ops.Positions(x, 0)
	yes, no := ops.Split(ns, mask)
	for name, same := range map[string]T{
		"Merge":     ops.Merge(mask, yes, no),
		"Zip":       ops.Zip("a", x, "b", ns).Field("a"),
		"Zip again": ops.Zip("b", ns, "a", x).Field("a"),
		"WithField": ops.WithField(ops.Zip("a", x), "b", ns).Field("b"),
		"Unpack":    ops.Unpack(ops.Pack(ns)),
		"Stitch":    ops.Stitch(ids, ops.Partition(ns, ids, 2)),
		"Where":     ops.Where(mask, x, ns),
		"Unflatten": ops.Flatten(ops.Unflatten(ns, [][]int{{2}, {}, {1}}), 1),
		"Unpad":     ops.Unpad(ops.Pad(ns, 0), ops.Count(ns, 0)),
		"Within":    ops.GatherWithin(ns, 0, ids),
	} {
		requirePrints(t, fmt.Sprint(name, same), name+"[[1 2] null [3]]")
	}
	requirePrints(t, second(ops.Scan(ns, 0, 0, plus)), "[3 null 3]")
}

func TestANullRowStaysOneNull(t *testing.T) {
	_, w, _ := samples()
	last := ops.Last(w)
	requirePrints(t, ops.DropNull(ops.Reshape(last, -1)), "[[3 4] [5 6]]")
	requirePrints(t, ops.Transpose(ops.Reshape(last, 1, 2)), "[[[3] [4]] null [[5] [6]]]")
	requirePrints(t, ops.Slice(last, ops.Columns, 1, nil), "[[4] null [6]]")
	requirePrints(t, ops.Chunk(last, ops.Columns, 1), "[[[3] [4]] null [[5] [6]]]")
	requirePrints(t, ops.Count(last, ops.Columns), "[2 null 2]")
	requirePrints(t, ops.GatherWithin(last, ops.Columns, 0), "[3 null 5]")
	requirePrints(t, ops.ConcatWithin(ops.Columns, last, last), "[[3 4 3 4] null [5 6 5 6]]")
	requirePrints(t, ops.ConcatWithin(ops.Columns, last, ops.Sum(w, 0)), "[[3 4 4 6] [null null 0 0] [5 6 5 6]]")
	requirePrints(t, ops.Stack(ops.Columns, last, ops.Sum(w, 0)).At(1), "[null [0 0]]")
	requirePrints(t, ops.FillNull(last, []float32{7, 8}), "[[3 4] [7 8] [5 6]]")
	requirePrints(t, ops.FillNull(ops.Where(ops.Less(ops.Sum(w, 0), 6), last, nil), []float32{7, 8}), "[[3 8] [7 8] [5 8]]")
}
