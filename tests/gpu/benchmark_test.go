package gpu_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// workload is sequences of float32 rows, and what ops take beside them. beside_pytorch.py makes the like.
type workload struct {
	x, values, table     *ragged.Tensor
	order, mask, targets *ragged.Tensor
}

func newWorkload(sequences, longest, width int) *workload {
	random := rand.New(rand.NewPCG(1, 2))
	lengths, mask, rows := make([]int, sequences), make([]bool, sequences), 0
	for i := range lengths {
		lengths[i], mask[i] = 1+random.IntN(longest), random.IntN(2) == 0
		rows += lengths[i]
	}
	targets := make([]int, rows)
	for i := range targets {
		targets[i] = random.IntN(sequences)
	}
	dense := func(rows int) *ragged.Tensor {
		values := make([]float32, rows*width)
		for i := range values {
			values[i] = random.Float32()
		}
		return ragged.Dense(values, rows, width)
	}
	w := &workload{values: dense(rows), table: dense(sequences), order: ragged.Of(random.Perm(sequences)), mask: ragged.Of(mask), targets: ragged.Of(targets)}
	w.x = ragged.FromLengths(w.values, lengths)
	return w
}

type timedOp struct {
	name  string
	moves bool // every value once, so that its bandwidth can be compared with a copy's
	run   func()
}

func (w *workload) ops() []timedOp {
	double := func(x *ragged.Tensor) *ragged.Tensor { return ops.Mul(x, 2) }
	shift := func(x *ragged.Tensor) *ragged.Tensor { return ops.Add(x, 100) }
	return []timedOp{
		{"copy", true, func() { ops.Concat(w.values) }},
		{"gather", true, func() { ops.Gather(w.x, w.order) }},
		{"reorder", true, func() { ops.Reorder(w.x, ops.Rank(w.x, 0)) }},
		{"last", false, func() { ops.Last(w.x) }},
		{"sum", false, func() { ops.Sum(w.x, 0) }},
		{"cond", false, func() { ops.Cond(w.mask, w.x, double, shift) }},
		{"pad", false, func() { ops.Pad(w.x, 0) }},
		{"scatter-add", false, func() { ops.ScatterAdd(w.table, w.targets, w.values) }},
	}
}

// BenchmarkOps times each op until its result is complete. The large inputs are many times a GPU's cache;
// -short shrinks them.
func BenchmarkOps(b *testing.B) {
	deviceUnderTest(b)
	scale := 100
	if testing.Short() {
		scale = 1
	}
	for _, size := range [][3]int{{32, 20, 8}, {80_000 * scale, 18, 1}, {2000 * scale, 2000, 1}, {1000 * scale, 32, 128}} {
		b.Run(fmt.Sprintf("sequences=%d,longest=%d,width=%d", size[0], size[1], size[2]), func(b *testing.B) {
			w := newWorkload(size[0], size[1], size[2])
			for _, op := range w.ops() {
				b.Run(op.name, func(b *testing.B) {
					if op.moves {
						b.SetBytes(int64(2 * 4 * w.values.Len() * size[2]))
					}
					for start := time.Now(); time.Since(start) < time.Second/4; devices.Wait() {
						op.run() // until the pool holds what the op needs
					}
					for b.Loop() {
						op.run()
						devices.Wait()
					}
				})
			}
		})
	}
}
