package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Any reports whether any bool under each sequence of a level is true; an empty sequence gives false.
func Any(x *ragged.Tensor, level int) *ragged.Tensor {
	return quantified("Any", x, level, func(mask device.Buffer) device.Buffer { return mask })
}

// All reports whether every bool under each sequence of a level is true; an empty sequence gives true.
func All(x *ragged.Tensor, level int) *ragged.Tensor { return quantified("All", x, level, not) }

// quantified asks whether any bool is true, between two flips.
func quantified(op fault.Op, x *ragged.Tensor, level int, flip func(device.Buffer) device.Buffer) *ragged.Tensor {
	if trace.Wanted() {
		return recorded(op, func() *ragged.Tensor { return quantified(op, x, level, flip) }, "x level", x, level)
	}
	l, offsets := rowsUnder(op, x, level)
	return l.each(mapRows(op, operand{"x", l.Rows()}, l.Len(), func(column operand, width int) *array.Array {
		needBools(op, column.name, column.Array)
		return array.Computed(flip(device.Reduce(device.Greatest, flip(column.Data()), offsets, width)), trace.Folded(offsets, width), column.Array)
	}))
}

// ArgMax returns the position of the first row that holds what [Max] gives, counting the rows under each
// sequence of a level from 0. An empty sequence gives a null row. [GatherWithin] takes such positions.
func ArgMax(x *ragged.Tensor, level int) *ragged.Tensor {
	return argExtreme("ArgMax", device.Greatest, x, level)
}

// ArgMin is [ArgMax] for the least value.
func ArgMin(x *ragged.Tensor, level int) *ragged.Tensor {
	return argExtreme("ArgMin", device.Least, x, level)
}

func argExtreme(op fault.Op, kind device.Reduction, x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded(op, func() *ragged.Tensor { return argExtreme(op, kind, x, level) }, "x level", x, level)
	}
	l, offsets := rowsUnder(op, x, level)
	return l.each(nullWhereEmpty(offsets, mapRows(op, operand{"x", l.Rows()}, l.Len(), func(column operand, width int) *array.Array {
		needNumbers(op, column.name, column.Array)
		values := column.Data()
		first := firstMatches(values, device.Reduce(kind, values, offsets, width), offsets, width)
		return array.Computed(first, trace.Folded(offsets, width), column.Array)
	})))
}

// firstMatches returns, for each column of each sequence, the first row that is NaN or holds the wanted value.
func firstMatches(values, wanted, offsets device.Buffer, width int) device.Buffer {
	dev, n := values.Device(), values.Len()
	// A match scores its distance from the end, so the greatest score is the first, and 0 is none so far.
	best := device.Iota(dev, wanted.Len(), 0, 0)
	if n == 0 {
		return best
	}
	hasNaN := values.DType().IsFloat() && !device.All(equal(wanted, wanted)) // an extreme is NaN if any of its values is
	step := min(max(blockSize(n)/width, 1)*width, n)
	scores, matches, numbers := dev.Alloc(dtype.Int64, step), dev.Alloc(dtype.Bool, step), dev.Alloc(dtype.Bool, step)
	for lo := 0; lo < n; lo += step {
		size := min(step, n-lo)
		block, scores, matches, numbers := values.Slice(lo, lo+size), scores.Slice(0, size), matches.Slice(0, size), numbers.Slice(0, size)
		first, end := firstAbove(offsets, lo/width)-1, firstAbove(offsets, (lo+size)/width-1)
		bounds := device.MapConstant(device.Sub, offsets.Slice(first, end+1), lo/width)
		dev.Iota(bounds.Slice(0, 1), 0, 0)
		dev.Iota(bounds.Slice(end-first, end-first+1), size/width, 0)

		dev.Spread(device.Equal, matches, block, wanted.Slice(first*width, end*width), bounds)
		if hasNaN {
			dev.Map(device.Equal, numbers, block, block)
			dev.Map(device.LessEqual, matches, numbers, matches)
		}
		dev.Iota(scores, n-lo, -1)
		dev.Select(scores, matches, scores, constant(scores, 0))
		window := best.Slice(first*width, end*width)
		dev.Map(device.Max, window, window, device.Reduce(device.Greatest, scores, bounds, width))
	}
	dev.Map(device.Sub, best, constant(best, n), best)
	if width == 1 {
		dev.Map(device.Sub, best, best, offsets.Starts())
		return best
	}
	dev.Map(device.Div, best, best, constant(best, width))
	dev.Spread(device.Sub, best, best, offsets.Starts(), evenOffsets(dev, offsets.Len()-1, width))
	return best
}
