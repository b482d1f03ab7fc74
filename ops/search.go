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
		first := l.Device().Alloc(dtype.Int64, device.Product(l.Len(), width))
		l.Device().Locate(kind, first, column.Data(), offsets)
		return array.Computed(first, trace.Folded(offsets, width), column.Array)
	})))
}
