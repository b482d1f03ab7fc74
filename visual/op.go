package visual

import (
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/explain"
)

// Op charts the last op that f calls, whichever that is: its tensors and lists before and after, with each
// value in the colour of the item that it came from. Dropped values and fill are marked. It panics as f does.
func Op(f func()) *Chart { return lastOp("Op", f) }

func lastOp(op fault.Op, f func()) *Chart {
	run, last := runOne(op, f)
	return &Chart{run.Picture(last)}
}

// runOne records f, and returns the last op that it called.
func runOne(op fault.Op, f func()) (*explain.Run, *trace.Call) {
	run := record(op, f).run
	if run.Err != nil {
		panic(run.Err)
	}
	last := run.Last()
	if last == nil {
		panic(op.Errorf("the function called no op, or too many to record; want one such as ops.Sum"))
	}
	return run, last
}

// Cond charts what [ops.Cond] does: the items, what each branch made of its share, and those merged again.
func Cond(mask any, x *ragged.Tensor, then, otherwise func(*ragged.Tensor) *ragged.Tensor) *Chart {
	return lastOp("Cond", func() { ops.Cond(mask, x, then, otherwise) })
}

// Pool charts what a pooling op such as [ops.Sum] or [ops.Max] does to a level.
func Pool(x *ragged.Tensor, level int, pool func(*ragged.Tensor, int) *ragged.Tensor) *Chart {
	const op fault.Op = "Pool"
	if pool == nil {
		panic(op.Errorf("pool is nil; want an op such as ops.Sum"))
	}
	return lastOp(op, func() { pool(x, level) })
}

// Pad charts what [ops.Pad] does, with the fill marked.
func Pad(x *ragged.Tensor, fill any) *Chart { return lastOp("Pad", func() { ops.Pad(x, fill) }) }

// ToSteps charts what [ops.ToSteps] does: the sequences, and the time steps with each entry in its sequence's colour.
func ToSteps(x *ragged.Tensor, table *ops.RankTable) *Chart {
	return lastOp("ToSteps", func() { ops.ToSteps(x, table) })
}

// Scatter charts what [ops.Scatter] does, with the items that were overwritten marked as dropped.
func Scatter(x *ragged.Tensor, indices any, updates *ragged.Tensor) *Chart {
	return lastOp("Scatter", func() { ops.Scatter(x, indices, updates) })
}
