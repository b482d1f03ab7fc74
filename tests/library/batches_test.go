package library_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func TestGradientsAreZerosWhereOpsReadNothing(t *testing.T) {
	x, w, _ := samples()
	empty, none := ops.Slice(w, 0, 0, 0), []bool{false, false, false}
	weight := ragged.Of([]float32{1, 2})
	for name, c := range map[string]struct {
		x T
		f func(T) T
	}{
		"ZerosLike": {x, func(v T) T { return ops.Cond(none, v, ops.Tanh, ops.ZerosLike) }},
		"Cond": {x.Values(), func(v T) T {
			return ops.Cond(none, v, ops.Tanh, func(T) T { return ops.Zeros(ragged.Float32, 3) })
		}},
		"steps":      {empty, func(v T) T { table := ops.Rank(v, 0); return ops.FromSteps(ops.ToSteps(v, table), table) }},
		"Scan":       {empty, func(v T) T { return second(ops.Scan(v, 0, 0, plus)) }},
		"weights":    {weight, func(v T) T { return second(ops.Scan(empty, 0, 0, func(h, x T) T { return ops.Add(h, ops.Mul(x, v)) })) }},
		"ListGather": {weight, func(v T) T { return ops.ListGather(ops.ListFromTensor(v), []int{}) }},
		"NewList":    {weight, func(v T) T { return ops.ListGather(ragged.NewList(ragged.Float32, []int{2}, v), []int{}) }},
		"ListGet":    {weight, func(v T) T { return ops.ListGet(ops.ListScatter(v, []int{0, 2}, -1), 1) }},
		"ListConcat": {ops.Slice(x, ops.Whole, 0, 0), func(v T) T { return ops.ListConcat(ops.ListFromTensor(v)) }},
	} {
		t.Run(name, func(t *testing.T) {
			requireEqual(t, ops.Grad(func(v T) T { return ops.Total(c.f(v)) }, c.x), ops.ZerosLike(c.x))
		})
	}
	requireRefusal(t, func() { ops.Grad(func(T) T { return ops.Total(ops.ZerosLike(x)) }, x) }, "does not depend on x")
}

func TestScanStartsWideRowsFromAScalarOrARow(t *testing.T) {
	_, w, _ := samples()
	requirePrints(t, fmt.Sprint(ops.Scan(w, 0, 0, plus)), "[[[1 2] [4 6]] [] [[5 6]]] [[4 6] [0 0] [5 6]]")
	requirePrints(t, second(ops.Scan(w, 0, []float32{10, 20}, plus)), "[[14 26] [10 20] [15 26]]")
	requirePrints(t, second(ops.Scan(ops.Slice(w, ops.Whole, 0, 2), 0, []float32{10, 20}, plus)), "[[14 26] [10 20]]")
	count := func(n, _ T) T { return ops.Add(n, 1) }
	requirePrints(t, second(ops.Scan(w, 0, ragged.Of(0), count)), "[2 0 1]")
}

func TestExpandGoesByType(t *testing.T) {
	like := ragged.Of([][][]int{{{0, 0}}, {{0}}})
	requirePrints(t, ops.Expand(ragged.Of([]int{7, 8}), like), "[[[7 7]] [[8]]]")
	requirePrints(t, ops.Expand(ragged.Of([][]int{{7}, {8}}), like), "[[[7 7]] [[8]]]")
	requireRefusal(t, func() { ops.Expand(ragged.Of([][]int{{7, 7}, {8}}), like) }, "like[0] has length 1, but x[0] has length 2")
}

func TestUnpadTakesNestedLengths(t *testing.T) {
	x := ragged.Of([][][]int{{{1, 2}, {}}, {}, {{3}}})
	requireEqual(t, ops.Unpad(ops.Pad(x, 0), ops.Count(x, 1)), x)
	requireRefusal(t, func() { ops.Unpad(ops.Pad(x, 0), [][]int{{2, 0}, {}, {3}}) }, "lengths[2][0] is 3")
}

func TestCastsToHalvesRoundOnce(t *testing.T) {
	const tie = 1 + 1.0/2048 // between two float16s
	requirePrints(t, ops.Cast(ragged.Of([]float64{tie + 1e-9, tie, -tie - 1e-9, 1 + 3.0/2048 - 1e-9, 1e300, -1e-300, math.NaN()}), ragged.Float16),
		"[1.0009766 1 -1.0009766 1.0009766 +Inf -0 NaN]")
	requirePrints(t, ops.Cast(ragged.Of([]float64{1 + 1.0/256 + 1e-9, -1e300}), ragged.BFloat16), "[1.0078125 -Inf]")
	requirePrints(t, ops.Add(ops.Zeros(ragged.Float16), tie+1e-9), "1.0009766")
	rounded := ops.Cast(ragged.Of([]int{1<<60 + 1<<52 + 1, -1<<30 - 1<<22 - 1, 1<<30 + 1<<22, math.MinInt}), ragged.BFloat16)
	requireEqual(t, ops.Cast(rounded, ragged.Int64), ragged.Of([]int{1<<60 + 1<<53, -1<<30 - 1<<23, 1 << 30, math.MinInt}))
}
