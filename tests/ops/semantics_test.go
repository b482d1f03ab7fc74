package ops_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func requireRefusal(t *testing.T, call func(), phrases ...string) {
	t.Helper()
	err := ragged.Try(call)
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}

func requirePrints(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestCondCallsOnlyBranchesWithItems(t *testing.T) {
	for want, mask := range map[string][]bool{"[then 2]": {true, true}, "[else 1]": {false}, "[then 1 else 1]": {false, true}, "[then 0 else 0]": {}} {
		var calls []any
		branch := func(name string) func(T) T {
			return func(x T) T {
				calls = append(calls, name, x.Len())
				return x
			}
		}
		ops.Cond(mask, ragged.Of(make([]int, len(mask))), branch("then"), branch("else"))
		requirePrints(t, calls, want)
	}
}

func TestCondCarriesSeveralInputsAndOutputs(t *testing.T) {
	x := ragged.Record("a", []int{1, 2, 3}, "b", [][]int{{1}, {2, 2}, {}})
	then := func(x T) T { return ragged.Record("n", ops.Sum(x.Field("b"), 0), "s", x.Field("b")) }
	otherwise := func(x T) T { return ragged.Record("n", x.Field("a"), "s", ops.Mul(x.Field("b"), -1)) }
	requirePrints(t, ops.Cond([]bool{false, true, false}, x, then, otherwise), "[{n: 1, s: [-1]} {n: 4, s: [2 2]} {n: 3, s: []}]")
}

func TestNulls(t *testing.T) {
	x := ragged.Of([]any{[]any{1.0, nil}, nil, []any{}})
	requirePrints(t, ops.Add(x, x), "[[2 null] null []]")
	requirePrints(t, ops.Reverse(x), "[[null 1] null []]")
	requirePrints(t, ops.Pad(x, 9), "[[1 null] null [9 9]]")
	requirePrints(t, ops.FillNull(ops.Pad(x, 9), []float64{7, 8}), "[[1 8] [7 8] [9 9]]")
	requirePrints(t, ops.LastInstance(x, ops.LastOptions{First: true, Bias: ragged.Of(0.5)}), "[1.5 null 0.5]")
	requirePrints(t, ops.Sum(ops.DropNull(x), 0), "[1 0]")

	records := ragged.Of([]any{map[string]any{"n": 1, "s": "a"}, map[string]any{"s": "b"}, nil})
	requirePrints(t, ops.FillNull(ops.Gather(records, []int{0, 1}), 0), `[{n: 1, s: "a"} {n: 0, s: "b"}]`)
	requirePrints(t, ops.FillNull(records, map[string]any{"n": -1.0, "s": "?"}), `[{n: 1, s: "a"} {n: -1, s: "b"} {n: -1, s: "?"}]`)
	requireRefusal(t, func() { ops.FillNull(records, 0) }, "field s", "string")
}

func TestListRules(t *testing.T) {
	v := ragged.Of([]float32{1, 2})
	inner := ragged.NewList(ragged.Float32, []int{-1}, v, nil)
	lists := ragged.ListOfLists(inner, nil, ragged.ListOfLists(inner))
	requirePrints(t, ops.ListAdd(lists, lists), "list[list[[2 4] unset] unset list[list[[2 4] unset]]]")
	requirePrints(t, ops.ListZerosLike(lists), "list[list[[0 0] unset] unset list[list[[0 0] unset]]]")
	requireRefusal(t, func() { ops.ListPushBackBatch([]L{inner.WithMaxSize(2)}, ragged.Dense(v, 1, 2)) }, "maximum size")

	// Pushes onto one list share its spare room, and must not see each other.
	push := func(l L, n int) L { return ops.ListPushBackBatch([]L{l}, ragged.Of([]int{n}))[0] }
	base := push(push(push(ragged.NewList(ragged.Int64, nil), 1), 2), 3)
	requirePrints(t, []L{push(base, 4), push(base, 5), base}, "[list[1 2 3 4] list[1 2 3 5] list[1 2 3]]")
}

// Past 2²⁴, adding 1 to a float32 changes nothing.
func TestLongSumsStayAccurate(t *testing.T) {
	const n, start = 100_000, 1 << 24
	for _, width := range []int{1, 3} {
		values := slices.Repeat([]float32{1}, (n+1)*width)
		copy(values, slices.Repeat([]float32{start}, width))
		rows, want := ragged.Dense(values, n+1, width), ragged.Dense(slices.Repeat([]float32{start + n}, width), 1, width)
		requireEqual(t, ops.Sum(ragged.FromLengths(rows, []int{n + 1}), 0), want)
		requireEqual(t, ops.ScatterAdd(ops.Mul(want, 0), make([]int, n+1), rows), want)
	}
	halves := ragged.FromLengths(ops.Cast(ragged.Of(slices.Repeat([]int{1000}, 4096)), ragged.Float16), []int{4096})
	requirePrints(t, ops.Mean(halves, 0), "[1000]")
}

func TestNestedLengthsAreExactPastFloat32(t *testing.T) {
	const n = 1<<24 + 1
	x := ragged.Record("v", ragged.FromLengths(ragged.Dense([]uint8{}, n+2, 0), []int{2, 1}, []int{n - 1, 1, 2}))
	requirePrints(t, ops.Gather(x, []int{1, 0}).Field("v").Offsets(1), fmt.Sprint([]int{0, 2, n + 1, n + 2}))
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	r := random{rand.New(rand.NewPCG(1, 1))}
	x := r.sequences(40, 20_000, func(n int) T { return r.floats(n) })
	targets := r.ints(x.Shape()[0], 40)
	run := func(threads int) T {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return ops.ScatterAdd(ops.Sum(x, 0), targets, ops.Softmax(x).Values())
	}
	requireEqual(t, run(1), run(5))
}

func TestMisuseIsNamed(t *testing.T) {
	x, ints := ragged.Of([][]float32{{1, 2}, {}, {3}}), ragged.Of([]int8{1})
	yes, same := []bool{true, false, true}, func(x T) T { return x }
	for _, c := range []struct {
		call    func()
		phrases []string
	}{
		{func() { ops.Gather(nil, []int{0}) }, []string{"Gather", "nil"}},
		{func() { ops.Gather(new(ragged.Tensor), []int{0}) }, []string{"Gather", "nil"}},
		{func() { ops.Gather(x, []float64{0}) }, []string{"indices", "integers"}},
		{func() { ops.Gather(x, []uint64{1 << 63}) }, []string{"indices[0]"}},
		{func() { ops.Gather(x, []any{0, nil}) }, []string{"FillNull", "DropNull"}},
		{func() { ops.Gather(ragged.Bundle("x", x), []int{0}) }, []string{"bundle"}},
		{func() { ops.Gather(ragged.Of(1), []int{0}) }, []string{"scalar"}},
		{func() { ops.Reorder(x, nil) }, []string{"Reorder", "ops.Rank"}},
		{func() { ops.ToSteps(ops.Reorder(x, ops.Rank(x, 0)), ops.Rank(x, 0)) }, []string{"original order"}},
		{func() { ops.Split(x, []int{1, 0, 1}) }, []string{"mask", "bools"}},
		{func() { ops.Cond(yes, x, same, func(T) T { return x }) }, []string{"otherwise", "3 items", "given 1"}},
		{func() { ops.Cond(yes, x, same, ops.Last) }, []string{"otherwise", "levels"}},
		{func() { ops.Cond(yes, x, func(T) T { return nil }, same) }, []string{"then", "nil"}},
		{func() { ops.Sum(ragged.FromLengths(ops.Last(x), []int{3}), 0) }, []string{"FillNull", "DropNull"}},
		{func() { ops.Add(ints, 200) }, []string{"200", "int8"}},
		{func() { ops.Add(ints, 0.5) }, []string{"0.5", "int8"}},
		{func() { ops.Add(x, ragged.Of(1.0)) }, []string{"float64", "float32", "ops.Cast"}},
		{func() { ops.Add(x, ops.Gather(x, []int{0, 2, 1})) }, []string{"length 0"}},
		{func() { ops.PadTo(x, 1<<62, 0) }, []string{"out of memory"}},
		{func() { ops.PadTo(x, 1<<45, 0) }, []string{"out of memory"}},
		{func() { ops.ListScatter(ints, []int{1 << 40}, -1) }, []string{"the most is"}},
		{func() { ops.Grad(same, x) }, []string{"scalar", "VJP"}},
		{func() { ops.Grad(func(T) T { return ops.Total(x) }, x) }, []string{"does not depend on x"}},
		{func() { ops.Grad(func(x T) T { return ops.Total(ragged.Of(x.Data())) }, x) }, []string{"does not depend on x"}},
		{func() { ops.Grad(ops.Total, ints) }, []string{"floats"}},
	} {
		requireRefusal(t, c.call, c.phrases...)
	}
}
