package visual_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

func TestAnyPipelineCanBeExplained(t *testing.T) {
	type T = *ragged.Tensor
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		level := func() int { return []int{0, -1, ops.Whole, ops.Columns}[r.IntN(4)] }
		mask := func(x T) T { return ops.Equal(ops.RandomInts(seed, 2, x.Len()), 1) }
		steps := []func(T) T{
			ops.Reverse, ops.Last, ops.Log, ops.Softmax, ops.DropNull, ops.Pack, ops.Transpose, ops.ZerosLike,
			func(x T) T { return ops.Filter(x, mask(x)) },
			func(x T) T { return ops.Cond(mask(x), x, ops.ZerosLike, func(x T) T { return x }) },
			func(x T) T { return ops.Where(mask(x), x, nil) },
			func(x T) T { return ops.Pad(x, nil) },
			func(x T) T { return ops.PadTo(x, r.IntN(3), 0) },
			func(x T) T { return ops.FillNull(x, 1) },
			func(x T) T { return ops.Mean(x, level()) },
			func(x T) T { return ops.CumSum(x, level()) },
			func(x T) T { return ops.Count(x, level()) },
			func(x T) T { return ops.ArgSort(x, level(), ops.Ascending) },
			func(x T) T { return ops.Slice(x, level(), 1, -1) },
			func(x T) T { return ops.Stack(level(), x, x) },
			func(x T) T { return ops.Equal(x, x) },
			func(x T) T { return ops.ListStack(ops.ListResize(ops.ListFromTensor(x), r.IntN(9))) },
			func(x T) T { table := ops.Rank(x, 0); return ops.FromSteps(ops.ToSteps(x, table), table) },
			func(x T) T { return ops.VJP(func(x T) T { return ops.Sqrt(ops.Reverse(x)) }, x, x) },
		}
		x := randomTensor(r, r.IntN(1+r.IntN(30)), 3)
		y := x
		run := visual.Trace(func() {
			ops.Gather(x, []int{})
			for range 6 {
				_ = ragged.Try(func() { y = steps[r.IntN(len(steps))](y) })
			}
		})
		shown := []any{run, run.Step(len(run.Ops())), run.FirstNaN(), run.Fate(x)}
		if y.Len() > 0 {
			origin := run.Origin(y, r.IntN(y.Len()))
			if shown = append(shown, origin); !origin.Complete() && !slices.Contains(run.Ops(), "VJP") {
				t.Errorf("seed %d: %v", seed, origin)
			}
		}
		for _, v := range shown {
			render(t, v, display.Medium{Width: 20 + r.IntN(120), Rich: seed%4 == 0})
		}
	}
}

func TestChartsOfOpsFetchWhatTheyShow(t *testing.T) {
	far := &remote{Backend: cpu.Device}
	level := (*array.Array)(sequences(1e6))
	x := (*ragged.Tensor)(array.NewLevel(level.Offsets().To(far), array.NewLeaf(level.Child().Data().To(far))))
	table, long := ops.Rank(x, 0), ops.Greater(ops.Count(x, 0), 1)
	for name, chart := range map[string]func() *visual.Chart{
		"Reorder": func() *visual.Chart { return visual.Reorder(x, table) },
		"Gather":  func() *visual.Chart { return visual.Gather(x, ops.Count(x, 0)) },
		"Cond":    func() *visual.Chart { return visual.Cond(long, x, ops.Neg, ops.Abs) },
		"Pad":     func() *visual.Chart { return visual.Pad(x, 0) },
		"ToSteps": func() *visual.Chart { return visual.ToSteps(x, table) },
		"Explain": func() *visual.Chart { return visual.Explain(func() { ops.Count(ops.Filter(x, long), 0) }) },
	} {
		far.bytes = 0
		if text := chart().String(); far.bytes > 300_000 {
			t.Errorf("%s read %d of the offsets' 8,000,000 bytes for\n%s", name, far.bytes, text)
		}
	}
}
