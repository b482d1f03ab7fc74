package library_test

import (
	"fmt"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// BenchmarkOps times the library on 200,000 sequences of 0 to 20 float32, or as many words.
func BenchmarkOps(b *testing.B) {
	shape := []any{200_000, ops.Var(0, 20)}
	x, ids := ops.Normal(1, ragged.Float32, shape...), ops.RandomInts(1, 10_000, shape...)
	mask, means, order := ops.Greater(x, 0), ops.Mean(x, 0), ops.ArgSort(x, 0, ops.Ascending)
	known := ragged.Of(mapped(ops.Range(0, 10_000, 1).Data().([]int64), func(i int64) string { return fmt.Sprint("w", i*i) }))
	words, table := ops.Gather(known, ids), ops.Normal(1, ragged.Float32, 10_000, 16)
	for _, c := range []struct {
		name string
		op   func()
	}{
		{"Slice", func() { ops.Slice(x, 0, 0, 3) }},
		{"Filter", func() { ops.Filter(x, mask) }},
		{"Where", func() { ops.Where(mask, x, 0) }},
		{"SubMeans", func() { ops.Sub(x, means) }},
		{"ArgMax", func() { ops.ArgMax(x, 0) }},
		{"Any", func() { ops.Any(mask, 0) }},
		{"CumSum", func() { ops.CumSum(x, 0) }},
		{"Sort", func() { ops.Sort(x, 0, ops.Ascending) }},
		{"GatherWithin", func() { ops.GatherWithin(x, 0, order) }},
		{"Positions", func() { ops.Positions(x, 0) }},
		{"RunLengths", func() { ops.RunLengths(ids, 0) }},
		{"Combinations", func() { ops.Combinations(x, 0, "a", "b") }},
		{"ConcatSequences", func() { ops.ConcatSequences(x, x) }},
		{"GroupBy", func() { ops.GroupBy(x.Values(), ids.Values()) }},
		{"EmbeddingBag", func() { ops.Sum(ops.Gather(table, ids), 0) }},
		{"EqualWord", func() { ops.Equal(words, "w25") }},
		{"Vocabulary", func() { ops.Vocabulary(words) }},
		{"IndexOf", func() { ops.IndexOf(known, words) }},
		{"Pack", func() { ops.Pack(x) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.op()
			}
		})
	}
}
