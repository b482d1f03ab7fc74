package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Softmax turns each innermost sequence into weights that sum to 1, separately in each column. It needs floats.
func Softmax(x *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Softmax", func() *ragged.Tensor { return Softmax(x) }, "x", x)
	}
	const op fault.Op = "Softmax"
	tree(x).Level(op, "x", -1)
	return alongRows(op, x, -1, needFloats, trace.Along, func(values, offsets device.Buffer, width int) (device.Buffer, pullback) {
		y := device.Along(values, offsets, width, func(p device.Piece) device.Buffer {
			y := belowGreatest(p.Rows(values), p.Offsets, width)
			y.Device().Map(device.Exp, y, y, device.Buffer{})
			y.Device().Spread(device.Div, y, y, device.Reduce(device.Sum, y, p.Offsets, width), p.Offsets)
			return y
		})
		return y, func(g device.Buffer) device.Buffer {
			return device.Along(y, offsets, width, func(p device.Piece) device.Buffer {
				g, y := p.Rows(g), p.Rows(y)
				return mul(y, device.Spread(device.Sub, g, device.Reduce(device.Sum, mul(g, y), p.Offsets, width), p.Offsets))
			})
		}
	})
}

// LogSoftmax returns the logarithm of [Softmax], taken over all rows under each sequence of a level, without
// overflow or underflow. With [Columns], it turns rows of logits into log-probabilities. It needs floats.
func LogSoftmax(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("LogSoftmax", func() *ragged.Tensor { return LogSoftmax(x, level) }, "x level", x, level)
	}
	return alongRows("LogSoftmax", x, level, needFloats, trace.Along, func(values, offsets device.Buffer, width int) (device.Buffer, pullback) {
		y := device.Along(values, offsets, width, func(p device.Piece) device.Buffer {
			y := belowGreatest(p.Rows(values), p.Offsets, width)
			y.Device().Spread(device.Sub, y, y, apply(device.Log, device.Reduce(device.Sum, apply(device.Exp, y), p.Offsets, width)), p.Offsets)
			return y
		})
		return y, func(g device.Buffer) device.Buffer {
			return device.Along(y, offsets, width, func(p device.Piece) device.Buffer {
				g, shares := p.Rows(g), apply(device.Exp, p.Rows(y))
				g.Device().Spread(device.Mul, shares, shares, device.Reduce(device.Sum, g, p.Offsets, width), p.Offsets)
				g.Device().Map(device.Sub, shares, g, shares)
				return shares
			})
		}
	})
}

// belowGreatest subtracts each sequence's greatest value, which keeps exponentials finite.
func belowGreatest(values, offsets device.Buffer, width int) device.Buffer {
	return device.Spread(device.Sub, values, device.Reduce(device.Greatest, values, offsets, width), offsets)
}

// CumSum replaces each row with the sum of the rows up to and including it, starting afresh in each sequence of a level.
func CumSum(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("CumSum", func() *ragged.Tensor { return CumSum(x, level) }, "x level", x, level)
	}
	return alongRows("CumSum", x, level, needNumbers, trace.Running, func(values, offsets device.Buffer, width int) (device.Buffer, pullback) {
		accumulate := func(rows, offsets device.Buffer) device.Buffer {
			sums := rows.Device().Alloc(rows.DType(), rows.Len())
			rows.Device().Accumulate(sums, rows, offsets, width)
			return sums
		}
		return accumulate(values, offsets), func(g device.Buffer) device.Buffer {
			return device.Along(g, offsets, width, func(p device.Piece) device.Buffer {
				backwards := device.Rows(reversal(p.Offsets))
				return backwards.Move(width, accumulate(backwards.Move(width, p.Rows(g)), p.Offsets))
			})
		}
	})
}

// pullback turns the cotangent of a column into that of the column it was made from.
type pullback func(g device.Buffer) device.Buffer

// rowFunction maps the rows of each sequence, of width elements, to as many.
type rowFunction func(values, offsets device.Buffer, width int) (device.Buffer, pullback)

// alongRows replaces the rows under each sequence of a level with as many, a column at a time.
func alongRows(op fault.Op, x *ragged.Tensor, level int, need requirement, reads func(device.Buffer, int) trace.Relation, f rowFunction) *ragged.Tensor {
	l := levelOf(op, "x", x, level)
	rows, offsets := l.Rows(), l.RowOffsets()
	rows.RefuseNulls(op, "x")
	rows = mapRows(op, operand{"x", rows}, rows.Len(), func(column operand, width int) *array.Array {
		need(op, column.name, column.Array)
		if column.DType().IsHalf() && !column.Mark().Live() {
			return array.Computed(widenedInBlocks(f, column.Data(), offsets, width), reads(offsets, width), column.Array)
		}
		y, pull := f(wide(column.Data()), offsets, width)
		return array.Derive(device.Cast(y, column.DType()), reads(offsets, width), func(g device.Buffer, in trace.Inputs) {
			in.Add(0, device.Cast(pull(wide(g)), g.DType()))
		}, column.Array)
	})
	return l.refilled(l.Child().WithUnder(l.Child().Levels(), rows))
}

// widenedInBlocks applies f to 16-bit floats as float32, a few whole sequences at a time.
func widenedInBlocks(f rowFunction, values, offsets device.Buffer, width int) device.Buffer {
	dev, n := values.Device(), values.Len()
	result := dev.Alloc(values.DType(), n)
	for first, lo := 0, 0; lo < n; {
		end := min(firstAbove(offsets, (lo+blockSize(n))/width), offsets.Len()-1)
		hi := offsets.Int(end) * width
		y, _ := f(wide(values.Slice(lo, hi)), device.MapConstant(device.Sub, offsets.Slice(first, end+1), lo/width), width)
		dev.Cast(result.Slice(lo, hi), y)
		first, lo = end, hi
	}
	return result
}
