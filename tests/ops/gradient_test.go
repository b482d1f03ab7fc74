package ops_test

import (
	"math"
	"sync"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// TestGradientsAgreeWithFiniteDifferences compares each slope along a random direction of all parameters.
func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	forSeeds(t, 12, func(t *testing.T, r random) {
		shape := r.sequences(2+r.IntN(4), 4, func(n int) T { return r.sequences(n, 4, func(n int) T { return r.floats(n, 3) }) })
		draw := func() T {
			x := ragged.FromOffsets(r.floats(shape.Shape()...), shape.Offsets(0), shape.Offsets(1))
			return ragged.Bundle("x", x, "bias", r.floats(3), "dense", r.floats(4, 3), "scale", r.floats(1).At(0))
		}
		at, direction := draw(), draw()
		for name, f := range differentiable(r, shape) {
			t.Run(name, func(t *testing.T) {
				unpacked := func(p T) T { return f(p.Field("x"), p.Field("bias"), p.Field("dense"), p.Field("scale")) }
				// The weights are neither equal nor symmetric, so a misplaced row shows.
				result := unpacked(at)
				weights := r.floats(len(floats(ops.FillNull(result, 0))))
				loss := func(p T) T { return ops.Total(ops.Mul(ragged.Dense(ops.FillNull(unpacked(p), 0).Values()), weights)) }
				const h = 1e-6
				value := func(step float64) float64 { return floats(loss(ops.Add(at, ops.Mul(direction, step))))[0] }
				want, got := (value(h)-value(-h))/(2*h), 0.0
				products := ops.Mul(ops.Grad(loss, at), direction)
				for _, field := range products.Fields() {
					got += floats(ops.Total(products.Field(field)))[0]
				}
				if math.Abs(got-want) > 1e-6*max(1, math.Abs(want)) {
					t.Errorf("the gradient gives a slope of %v, finite differences %v", got, want)
				}
			})
		}
	})
}

func differentiable(r random, shape T) map[string]func(x, bias, dense, scale T) T {
	var (
		table, indices, mask = ops.Rank(shape, 0), r.indices(shape.Len()), r.mask(shape.Len())
		sentences            = ops.Flatten(shape, 0)
		steps                = ops.Rank(sentences, 0)
		everyOther           = func(x T) []bool { return each(x.Len(), alternating()) }
	)
	return map[string]func(x, bias, dense, scale T) T{
		"gather":         func(x, _, _, _ T) T { return ops.Gather(x, indices) },
		"gather records": func(x, _, _, _ T) T { return ops.Gather(ragged.Record("n", mask, "x", x), indices).Field("x") },
		"scatter":        func(x, _, _, _ T) T { return ops.Scatter(x, []int{1, 1}, ops.Gather(ops.Tanh(x), []int{1, 0})) },
		"scatter-add":    func(_, _, d, _ T) T { return ops.ScatterAdd(d, []int{3, 0, 3, 1}, ops.Mul(d, d)) },
		"reorder":        func(x, _, _, _ T) T { return ops.Reorder(x, table) },
		"restore":        func(x, _, _, _ T) T { return ops.Restore(x, table) },
		"nested cond": func(x, bias, _, scale T) T {
			inner := func(x T) T { return ops.Cond(everyOther(x), x, ops.Sigmoid, func(x T) T { return ops.Mul(x, scale) }) }
			return ops.Cond(mask, x, inner, func(x T) T { return ops.Add(x, bias) })
		},
		"first and last": func(x, _, _, _ T) T { return ops.Mul(ops.First(x), ops.Last(x)) },
		"last instance": func(x, bias, _, _ T) T {
			return ops.LastInstance(x, ops.LastOptions{Bias: bias, Activation: ops.Tanh})
		},
		"first instance": func(x, bias, _, _ T) T {
			return ops.LastInstance(x, ops.LastOptions{Level: 1, First: true, Bias: bias, Activation: ops.ReLU})
		},
		"pooling": func(x, _, _, _ T) T {
			return ops.Add(ops.Mul(ops.Mean(x, 0), ops.Max(x, 0)), ops.Mul(ops.Min(x, 0), ops.SqrtN(x, 0)))
		},
		"embedding bag": func(_, _, d, _ T) T { return ops.EmbeddingBag(d, [][]int{{3, 0, 3}, {}, {1}}) },
		"columns": func(x, _, _, _ T) T {
			band := func(start, end any) T { return ops.Slice(x, ops.Columns, start, end) }
			return ops.Mul(ops.Mul(band(0, 2), band(-2, nil)), ops.Add(band(nil, 1), band(2, 9)))
		},
		"softmax":      func(x, _, _, _ T) T { return ops.Softmax(x) },
		"expand":       func(x, _, _, _ T) T { return ops.Expand(ops.Sum(x, -1), x) },
		"pad with row": func(x, bias, _, _ T) T { return ops.PadTo(x, 2, bias) },
		"unpad":        func(x, _, _, scale T) T { return ops.Unpad(ops.Pad(x, scale), x.Lengths(-1)) },
		"fill null":    func(x, bias, _, _ T) T { return ops.FillNull(ops.Last(x), bias) },
		"drop null":    func(x, _, _, _ T) T { return ops.DropNull(ops.Last(x)) },
		"concat":       func(x, _, _, _ T) T { return ops.Concat(x, ops.ConcatSequences(x, ops.Reverse(x))) },
		"views": func(x, _, d, _ T) T {
			return ops.Mul(ragged.FromLengths(x.At(1).Values(), x.At(1).Lengths(0)), d.At(2))
		},
		"steps": func(x, bias, _, _ T) T {
			list := ops.ToSteps(ops.Flatten(x, 0), steps)
			return ops.Add(ops.FromSteps(ops.ListAdd(list, list), steps), bias)
		},
		"lists": func(_, bias, d, _ T) T {
			sparse := ops.ListScatter(ops.Tanh(d), []int{3, 0, 3, 1}, 4)
			list := ops.ListAdd(ops.ListAdd(ops.ListFromTensor(d), sparse), ops.ListZerosLike(sparse))
			list = ops.ListPushBackBatch([]L{list}, ragged.Dense(bias, 1, 3))[0]
			return ops.Concat(ops.ListStack(list), ops.ListGather(list, []int{4, 0, 0}), ops.ListStack(sparse))
		},
		"list split": func(_, _, d, _ T) T { return ops.Softmax(ops.ListConcat(ops.ListSplit(d, []int{1, 0, 3}))) },
	}
}

func alternating() func() bool {
	flag := false
	return func() bool {
		flag = !flag
		return flag
	}
}

func TestGradientOfRecordsKeepsTheirStructure(t *testing.T) {
	x := ragged.Record("id", []int{7, 8}, "name", []string{"a", "b"}, "v", [][]float32{{1, 2}, {3}})
	got := ops.Grad(func(x T) T { return ops.Total(ops.Gather(x, []int{1, 1}).Field("v")) }, x)
	requireEqual(t, got, ragged.Record("id", []int{0, 0}, "name", []string{"", ""}, "v", [][]float32{{0, 0}, {2}}))
}

func TestNullResultsPassNoGradient(t *testing.T) {
	x := ragged.Of([][]float64{{1}, {}})
	f := func(bias T) T { return ops.Add(ops.Last(x), bias) }
	requireEqual(t, ops.VJP(f, ragged.Of(0.5), ragged.Of([]float64{10, 100})), ragged.Of(10.0))
}

func TestGradientsFromManyGoroutines(t *testing.T) {
	x := ragged.Of([][]float64{{1, 2}, {3}})
	var group sync.WaitGroup
	for k := range 8 {
		group.Go(func() {
			for range 20 {
				got := ops.Grad(func(y T) T {
					half := make(chan T)
					go func() { half <- ops.Mul(y, k) }()
					return ops.Total(ops.Add(ops.Mul(y, x), <-half))
				}, x)
				if diff := ragged.Diff(got, ops.Add(x, k)); diff != "" {
					t.Error(diff)
				}
			}
		})
	}
	group.Wait()
}

func TestNestedGradients(t *testing.T) {
	x, square := ragged.Of([]float64{3}), func(x T) T { return ops.Total(ops.Mul(x, x)) }
	unrelated := func(y T) T { return ops.Total(ops.Mul(y, ops.Grad(square, x))) }
	requireEqual(t, ops.Grad(unrelated, x), ragged.Of([]float64{6}))

	for _, f := range []func(T) T{
		func(y T) T { return ops.Total(ops.Add(y, ops.Grad(square, y))) },
		func(y T) T {
			return ops.Total(ops.Add(y, ops.Grad(func(z T) T { return ops.Total(ops.Mul(z, y)) }, x)))
		},
		func(y T) T { return ops.Total(ops.Add(y, ops.VJP(ops.Tanh, x, y))) },
	} {
		requireRefusal(t, func() { ops.Grad(f, x) }, "second derivatives")
	}
}
