package library_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// checkGradient compares the gradient of f with a central difference, along a random direction and with
// random weights on the result. It returns false if the result does not move with x.
func checkGradient(t *testing.T, f func(T) T, x T) (moves bool) {
	t.Helper()
	const h = 1e-6
	weights := mapFloats(f(x), 1, func(_, noise float64) float64 { return noise })
	at := func(step float64) float64 {
		return dot(weights.Nested(), f(mapFloats(x, 2, func(v, noise float64) float64 { return v + step*noise })).Nested())
	}
	want, got := (at(h)-at(-h))/(2*h), 0.0
	direction := mapFloats(x, 2, func(_, noise float64) float64 { return noise })
	err := ragged.Try(func() { got = dot(ops.VJP(f, x, weights).Nested(), direction.Nested()) })
	if err != nil && !strings.Contains(err.Error(), "does not depend on x") && !strings.Contains(err.Error(), "only floats") {
		t.Error(err)
	}
	if !(math.Abs(got-want) <= 1e-6*max(1, math.Abs(want))) && !math.IsNaN(want) {
		t.Errorf("at %v, the gradient gives a slope of %v, finite differences %v", x, got, want)
	}
	return want != 0
}

// mapFloats replaces each float64 of x, given its value and a seeded random number.
func mapFloats(x T, seed uint64, replace func(v, noise float64) float64) T {
	r := rand.New(rand.NewPCG(seed, 0))
	return T((*array.Array)(x).MapLeaves(func(leaf *array.Array) *array.Array {
		if leaf.DType() != ragged.Float64 {
			return leaf
		}
		values := mapped(device.Download[float64](leaf.Data()), func(v float64) float64 { return replace(v, r.NormFloat64()) })
		return leaf.WithData(device.Upload(leaf.Device(), values...), nil)
	}))
}

// dot adds up the products of the floats in two nested values of one structure.
func dot(a, b any) (sum float64) {
	switch a := a.(type) {
	case float64:
		return a * b.(float64)
	case []any:
		for i, item := range b.([]any) {
			sum += dot(a[i], item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(a)) {
			sum += dot(a[name], b.(map[string]any)[name])
		}
	}
	return sum
}

// bundled returns every tensor among values, those in lists included, as one bundle.
func bundled(values []any) T {
	var pairs []any
	withTensors(values, func(x T) T {
		pairs = append(pairs, strconv.Itoa(len(pairs)/2), x)
		return x
	})
	return ragged.Bundle(pairs...)
}

// unbundled returns values with the tensors of such a bundle in place of their own.
func unbundled(values []any, bundle T) []any {
	k := -1
	return withTensors(values, func(T) T {
		k++
		return bundle.Field(strconv.Itoa(k))
	})
}

func withTensors(values []any, replace func(T) T) []any {
	inList := func(l L) L {
		for i := range l.Len() {
			if l.At(i) != nil {
				l = ops.ListSet(l, i, replace(l.At(i)))
			}
		}
		return l
	}
	return mapped(values, func(v any) any {
		switch v := v.(type) {
		case T:
			return replace(v)
		case []T:
			return mapped(v, replace)
		case L:
			return inList(v)
		case []L:
			return mapped(v, inList)
		}
		return v
	})
}

func TestSlopesUnderNullsStayOutOfTheGradient(t *testing.T) {
	x := ragged.Of([][][2]float64{{{1, 2}}, {}})
	checkGradient(t, func(w T) T { return ops.Mul(ops.Log(ops.Div(w, ops.Mean(x, 0))), w) }, ragged.Of(3.0))
	checkGradient(t, func(w T) T { return ops.Mul(ops.Div(1, ops.Mean(x, 0)), w) }, ragged.Of([]float64{3, 4}))
}

func TestGradientsAtKinks(t *testing.T) {
	slope := func(f func(T) T, at ...float64) T {
		return ops.Grad(func(x T) T { return ops.Total(f(x)) }, ragged.Of(at))
	}
	requirePrints(t, slope(ops.Abs, -2, 0, 2), "[-1 0 1]")
	requirePrints(t, slope(func(x T) T { return ops.Maximum(x, 1) }, 0, 1, 2), "[0 0.5 1]")
	requirePrints(t, slope(func(x T) T { return ops.Pow(x, []float64{0, 2}) }, 0, 0), "[0 0]")
	requirePrints(t, slope(func(x T) T { return ops.Pow(0, x) }, 2), "[0]")
	requirePrints(t, slope(ops.Floor, 1.5), "[0]")
}

func TestCastsPassTheGradient(t *testing.T) {
	got := ops.Grad(func(x T) T { return ops.Total(ops.Mul(ops.Cast(x, ragged.Float64), 3)) }, ragged.Of([]float32{1}))
	requireEqual(t, got, ragged.Of([]float32{3}))
}

func TestHalvesKeepTheirGradients(t *testing.T) {
	for _, half := range []ragged.DType{ragged.Float16, ragged.BFloat16} {
		x := ops.Cast(ragged.Of([][]float32{{1, 2}, {4}}), half)
		got := ops.Grad(func(x T) T { return ops.Total(ops.CumSum(ops.Div(ops.Mul(x, x), ops.Sub(x, ops.Neg(x))), 0)) }, x)
		requireEqual(t, got, ops.Cast(ragged.Of([][]float32{{1, 0.5}, {0.5}}), half))
	}
}
