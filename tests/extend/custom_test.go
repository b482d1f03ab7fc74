package extend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
)

type (
	T        = *ragged.Tensor
	gradient = func(x, y, dy T) T
)

// each applies a Go function to float64 rows, out of the sight of any trace.
func each(x T, f func(float64) float64) T {
	values := x.Data().([]float64)
	for i, v := range values {
		values[i] = f(v)
	}
	return ragged.FromOffsets(values, x.Offsets(0))
}

func sample() T { return ragged.Of([][]float64{{1, 2}, {}, {-3, 0.5, 4}}) }

func identity(x T) T { return x }

func sine() func(T) T {
	return ops.Define("Sine", func(x T) T { return each(x, math.Sin) }, func(x, _, dy T) T { return ops.Mul(dy, each(x, math.Cos)) })
}

func scaled(g gradient) func(T) T {
	return ops.Define("Scaled", func(in T) T { return ops.Gather(ops.Mul(in.Field("x"), in.Field("w")), in.Field("pick")) }, g)
}

func scaledGradient(in, _, dy T) T {
	back := ops.ScatterAdd(ops.ZerosLike(in.Field("x")), in.Field("pick"), dy)
	return ragged.Bundle("w", ops.Total(ops.Mul(back, in.Field("x"))), "x", ops.Mul(back, in.Field("w")))
}

func scaledInputs() T {
	return ragged.Bundle("x", ragged.Of([]float64{1, 2, 3}), "pick", ragged.Of([]int{2, 2, 0}), "w", ragged.Of(10.0))
}

func TestGradUsesTheUsersRule(t *testing.T) {
	reversal := ops.Define("Reversal", identity, func(_, _, dy T) T { return ops.Neg(dy) })
	both := ops.Define("Both",
		func(x T) T {
			return ragged.Bundle("twice", ops.Mul(x, 2), "n", ragged.Of("text"), "square", ops.Mul(x, x))
		},
		func(x, _, dy T) T { return ops.Mul(2, ops.Add(dy.Field("twice"), ops.Mul(x, dy.Field("square")))) })
	one := 1.0
	for name, c := range map[string]struct {
		f    func(T) T
		x    T
		want string
	}{
		"not the forward's own": {func(x T) T { return ops.Add(ops.Mul(x, 3), reversal(x)) }, sample(), "[[2 2] [] [2 2 2]]"},
		"through plain Go":      {func(x T) T { return sine()(ops.Mul(x, 2)) }, ragged.Of([][]float64{{0}, {}}), "[[2] []]"},
		"several inputs":        {scaled(scaledGradient), scaledInputs(), "{x: [10 0 20], pick: [0 0 0], w: 7}"},
		"several results":       {func(x T) T { y := both(x); return ops.Add(y.Field("twice"), y.Field("square")) }, sample(), "[[4 6] [] [-4 3 10]]"},
		"a branch of Cond":      {func(x T) T { return ops.Cond([]bool{true, true, false}, x, reversal, identity) }, sample(), "[[-1 -1] [] [1 1 1]]"},
		"nulls":                 {func(x T) T { return ops.FillNull(reversal(x), 0) }, ragged.Of([]*float64{&one, nil}), "[-1 null]"},
	} {
		if got := ops.Grad(func(x T) T { return ops.Total(c.f(x)) }, c.x).String(); got != c.want {
			t.Errorf("%s: the gradient is %s, want %s", name, got, c.want)
		}
	}
}

func TestMisuseOfAnOpIsNamed(t *testing.T) {
	with := func(dx T) func() {
		return func() { ops.VJP(ops.Define("Mine", identity, func(_, _, _ T) T { return dx }), sample(), sample()) }
	}
	withBundle := func(dx ...any) func() {
		return func() { _ = ops.CheckGrad(scaled(func(_, _, _ T) T { return ragged.Bundle(dx...) }), scaledInputs()) }
	}
	three, scalar := ragged.Of([]float64{1, 2, 3}), ragged.Of(1.0)
	for want, misuse := range map[string]func(){
		"Mine: the gradient is nil": with(nil),
		"Mine: the gradient of x is 5 × float64, but x is 3 × var × float64":                    with(sample().Values()),
		"Mine: the gradient of x is 3 × var × float32, but x is 3 × var × float64":              with(ops.Cast(sample(), ragged.Float32)),
		"Mine: the structures differ: x[1] has length 0, but the gradient of x[1] has length 1": with(ragged.Of([][]float64{{1, 2}, {3}, {4, 5}})),
		"Mine: the gradient of x has a null where x has a sequence":                             with(ragged.Of([]*[]float64{nil, {}, {1, 2, 3}})),
		"Scaled: the gradient of x has no member w":                                             withBundle("x", three),
		"Scaled: the gradient of x has a member v, but x has none":                              withBundle("x", three, "v", scalar),
		"Scaled: the gradient of x.w is 3 × float64, but x.w is float64":                        withBundle("x", three, "w", three),
		`Define: the name is "<b>"`:                                                             func() { ops.Define("<b>", identity, scaledGradient) },
		"Define: gradient is nil":                                                               func() { ops.Define("Mine", identity, nil) },
		"Mine: the result is nil":                                                               func() { ops.Define("Mine", func(T) T { return nil }, scaledGradient)(three) },
		"CheckGrad: float16 is too coarse":                                                      func() { _ = ops.CheckGrad(ops.Tanh, ops.Cast(three, ragged.Float16)) },
		"CheckGrad: x has 10001 floats":                                                         func() { _ = ops.CheckGrad(ops.Tanh, ragged.Of(make([]float32, 10_001))) },
		"CheckGrad: the result of f does not depend on x through ops":                           func() { _ = ops.CheckGrad(func(x T) T { return each(x, math.Sin) }, sample()) },
		"Mine: the result depends on a tensor that is being differentiated but is no part of x": func() {
			ops.Grad(func(w T) T { return ops.Define("Mine", func(x T) T { return ops.Mul(x, w) }, scaledGradient)(scalar) }, scalar)
		},
	} {
		if err := ragged.Try(misuse); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

// tilted is f with its gradient multiplied by a factor.
func tilted(f func(T) T, factor any) func(T) T {
	return ops.Define("Tilted", f, func(x, _, dy T) T { return ops.Mul(ops.VJP(f, x, dy), factor) })
}

func TestCheckGradPassesRightGradientsAndFailsSlightlyWrongOnes(t *testing.T) {
	functions := map[string]func(T) T{
		"Tanh": ops.Tanh, "ReLU": ops.ReLU, "Softmax": ops.Softmax, "Reverse": ops.Reverse, "Last": ops.Last,
		"Max":       func(x T) T { return ops.Max(x, 0) },
		"cube":      func(x T) T { return ops.Pow(x, 3) },
		"log":       func(x T) T { return ops.Log(ops.Add(ops.Mul(x, x), 0.1)) },
		"centred":   func(x T) T { return ops.Sub(x, ops.Mean(x, 0)) },
		"a loss":    func(x T) T { return ops.Total(ops.Mul(x, ops.Sigmoid(x))) },
		"magnified": func(x T) T { return ops.Mul(ops.Exp(x), 1e6) },
		"shrunken":  func(x T) T { return ops.Mul(ops.Exp(x), 1e-6) },
	}
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 20 {
		values := make([]float64, 12)
		for i := 1; i < len(values); i++ { // the first stays at a kink or an inflection
			values[i] = 2 * random.NormFloat64()
		}
		for dtype, factor := range map[ragged.DType]float64{ragged.Float32: 1.1, ragged.Float64: 1.001} {
			x := ops.Cast(ragged.FromLengths(values, []int{4, 0, 1, 7}), dtype)
			for name, f := range functions {
				if err := ops.CheckGrad(f, x); err != nil {
					t.Errorf("%s in %v, trial %d: %v", name, dtype, trial, err)
				}
				if err := ops.CheckGrad(tilted(f, factor), x); err == nil {
					t.Errorf("%s in %v, trial %d: passes with a gradient %v times too large", name, dtype, trial, factor)
				}
			}
		}
	}
}

func TestCheckGradSaysWhatIsWrong(t *testing.T) {
	type point struct {
		ID int
		At [2]float64
	}
	points := ragged.Of([][]point{{}, {{1, [2]float64{1, 2}}, {2, [2]float64{3, 4}}}})
	wrongAtFour := ops.Define("Mine", identity, func(x, _, dy T) T {
		at := dy.Values().Field("At")
		return ragged.FromOffsets(ragged.Record("ID", dy.Values().Field("ID"), "At", ops.Where(ops.Equal(x.Values().Field("At"), 4), 0, at)), x.Offsets(0))
	})
	calls, one := 0, 1.0
	for _, c := range []struct {
		f    func(T) T
		x    T
		want string
	}{
		{sine(), sample(), "<nil>"},
		{scaled(scaledGradient), scaledInputs(), "<nil>"},
		{ops.Tanh, ragged.Of([]*float64{nil, &one}), "<nil>"},
		{ops.Log, ragged.Of([]float32{0.001}), "<nil>"},
		{func(x T) T { return ops.Total(ops.Softmax(x)) }, ops.Cast(sample(), ragged.Float32), "<nil>"},
		{wrongAtFour, points, "∂result[1][1].At[1]/∂x[1][1].At[1] is 0 by the gradient, but 1 by finite differences, where x[1][1].At[1] is 4"},
		{ops.Define("Mine", ops.Reverse, func(_, _, dy T) T { return dy }), sample(), "; 4 of the 5 floats of x disagree"},
		{ops.Define("Mine", ops.Exp, func(_, y, _ T) T { return y }), sample(), "x[0][0] is 2.71828 though the cotangent is all zeros"},
		{tilted(ops.Tanh, math.NaN()), sample(), "∂result[0][0]/∂x[0][0] is NaN by the gradient"},
		{scaled(func(in, y, dy T) T {
			return ragged.Bundle("x", scaledGradient(in, y, dy).Field("x"), "w", ops.Total(dy))
		}), scaledInputs(), "/∂x.w is 1 by the gradient, but 3 by finite differences"},
		{func(x T) T { return ops.Add(x, 1e9) }, ragged.Of([]float32{1}), "rounding hides them"},
		{tilted(func(x T) T { return ops.Add(x, 1e4) }, 1.3), ragged.Of([]float32{1}), "rounding hides them"},
		{ops.Log, sample(), "result[2][0] is NaN"},
		{ops.Sqrt, ragged.Of([]float64{1, 0}), "f has no slope at x[1] = 0"},
		{ops.Tanh, ragged.Of([]float32{-20, 7, 8, 9, 10}), "<nil>"},
		{ops.Tanh, ragged.Of([][]float32{{}}), "no derivative to check"},
		{func(x T) T { return ops.Filter(x, ops.Greater(x, 2)) }, sample(), "f has no slope at x[0][1] = 2"},
		{func(x T) T { calls++; return ops.Mul(x, calls) }, sample(), "another result each time"},
	} {
		if got := fmt.Sprint(ops.CheckGrad(c.f, c.x)); !strings.Contains(got, c.want) {
			t.Errorf("got %s\nwant %s", got, c.want)
		}
	}
}

func TestATraceFollowsRowsThroughOpsAndAdmitsToPlainGo(t *testing.T) {
	x, flip := sample(), tilted(ops.Reverse, 1)
	for _, differentiated := range []bool{false, true} {
		var in, flipped, opaque T
		f := func(x T) T { in, flipped, opaque = x, flip(x), sine()(x); return ops.Total(ops.Add(flipped, opaque)) }
		run := visual.Trace(func() {
			if differentiated {
				ops.Grad(f, x)
			} else {
				f(x)
			}
		})
		if origin := run.Origin(flipped, 2, 0); !origin.Complete() || !slices.Equal(origin.Rows(in), []int{4}) {
			t.Errorf("the origin is %v", origin)
		}
		if run.Origin(opaque, 2, 0).Complete() {
			t.Error("a trail through plain Go is complete")
		}
	}
	nan := visual.Trace(func() { ops.VJP(tilted(ops.Tanh, math.NaN()), x, x) }).FirstNaN()
	if nan.Op() != "gradient of Tilted" {
		t.Errorf("the first NaN is from %q", nan.Op())
	}
}
