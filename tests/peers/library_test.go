// Package peers_test times the ops as a Go library, on the inputs that the script "run" gives the peers.
package peers_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func BenchmarkOps(b *testing.B) {
	for _, size := range []struct {
		name                      string
		sequences, longest, items int
		row                       []int
	}{
		{"small", 32, 20, 32, []int{8}},
		{"short", 1_000_000, 18, 100_000, nil},
		{"wide", 20_000, 32, 20_000, []int{128}},
	} {
		b.Run(size.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			lengths, flags, rows := make([]int, size.sequences), make([]bool, size.sequences), 0
			for i := range lengths {
				lengths[i], flags[i] = 1+random.IntN(size.longest), random.IntN(2) == 0
				rows += lengths[i]
			}
			rowTargets := make([]int, rows)
			for i := range rowTargets {
				rowTargets[i] = random.IntN(size.sequences)
			}
			dense := func(leading ...int) *ragged.Tensor {
				shape, n := slices.Concat(leading, size.row), 1
				for _, axis := range shape {
					n *= axis
				}
				return ragged.Dense(slices.Repeat([]float32{1}, n), shape...)
			}
			var (
				values, table        = dense(rows), dense(size.sequences)
				x                    = ragged.FromLengths(values, lengths)
				order, mask, targets = ragged.Of(random.Perm(size.sequences)), ragged.Of(flags), ragged.Of(rowTargets)
				list                 = ops.ListFromTensor(dense(size.items, rows/size.items))
				double               = func(x *ragged.Tensor) *ragged.Tensor { return ops.Mul(x, 2) }
				shift                = func(x *ragged.Tensor) *ragged.Tensor { return ops.Add(x, 100) }
			)
			run := func(name string, op func()) {
				b.Run(name, func(b *testing.B) {
					b.ReportAllocs()
					for start := time.Now(); time.Since(start) < time.Second/2; {
						op() // until the pool holds what the op needs
					}
					for b.Loop() {
						op()
					}
				})
			}
			run("copy", func() { ops.Concat(values) })
			run("gather", func() { ops.Gather(x, order) })
			run("reorder", func() { ops.Reorder(x, ops.Rank(x, 0)) })
			run("last", func() { ops.Last(x) })
			run("sum", func() { ops.Sum(x, 0) })
			run("cond", func() { ops.Cond(mask, x, double, shift) })
			run("pad", func() { ops.Pad(x, 0) })
			run("scatter-add", func() { ops.ScatterAdd(table, targets, values) })
			run("list-stack", func() { ops.ListStack(list) })
		})
	}
}
