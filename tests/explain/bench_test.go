package explain_test

import (
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// largeViews returns what can be asked of x, the ops included.
func largeViews(x tensor) map[string]func() any {
	table, long := ops.Rank(x, 0), ops.Greater(ops.Count(x, 0), 9)
	half, indices := ops.Filter(x, long), ops.RandomInts(2, x.Len(), ops.Filter(x, long).Len())
	var y tensor
	pipeline := func() { y = ops.Sum(ops.Tanh(ops.Reorder(x, table)), 0) }
	return map[string]func() any{
		"Pool":    func() any { return visual.Pool(x, 0, ops.Sum) },
		"Cond":    func() any { return visual.Cond(long, x, ops.Neg, ops.Tanh) },
		"Scatter": func() any { return visual.Scatter(x, indices, half) },
		"Pad":     func() any { return visual.Pad(x, 0) },
		"ToSteps": func() any { return visual.ToSteps(x, table) },
		"List":    func() any { return visual.Op(func() { ops.ListSplit(x, []int{x.Len() / 2, x.Len() - x.Len()/2}) }) },
		"Explain": func() any { return visual.Explain(pipeline) },
		"Origin":  func() any { return visual.Trace(pipeline).Origin(y, x.Len()/2) },
		"Fate":    func() any { return visual.Trace(pipeline).Fate(x, x.Len()/2) },
	}
}

func renderedBytes(v any) int {
	data, _ := visual.Render(v, display.Medium{Rich: true})
	return len(data.Data[display.MIMETypeText].(string)) + len(data.Data[display.MIMETypeHTML].(string))
}

func BenchmarkExplainAMillionSequences(b *testing.B) {
	for name, view := range largeViews(ops.Uniform(1, ragged.Float32, 1_000_000, ops.Var(0, 20))) {
		b.Run(name, func(b *testing.B) {
			size := 0
			for b.Loop() {
				size = renderedBytes(view())
			}
			b.ReportMetric(float64(size)/1000, "kB")
		})
	}
}

func BenchmarkSmallOp(b *testing.B) {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			ops.Sum(x, 0)
		}
	})
	b.Run("a thousand recorded", func(b *testing.B) {
		for b.Loop() {
			visual.Trace(func() {
				for range 1000 {
					ops.Sum(x, 0)
				}
			})
		}
	})
}
