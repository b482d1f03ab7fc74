package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Sum adds up all rows under each sequence of a level; an empty sequence gives zeros. The levels above
// stay. Long float sums stay accurate; integers keep their dtype, and wrap around as Go's do.
func Sum(x *ragged.Tensor, level int) *ragged.Tensor { return pooled("Sum", device.Sum, x, level) }

// Mean averages all rows under each sequence of a level; an empty sequence gives a null row. It needs floats.
func Mean(x *ragged.Tensor, level int) *ragged.Tensor { return pooled("Mean", device.Mean, x, level) }

// SqrtN is [Sum] divided by the square root of the number of rows summed. It needs floats.
func SqrtN(x *ragged.Tensor, level int) *ragged.Tensor {
	return pooled("SqrtN", device.SqrtN, x, level)
}

// Max takes the greatest value of each column under each sequence of a level; an empty sequence gives a
// null row. NaN propagates. Values that tie share the gradient equally.
func Max(x *ragged.Tensor, level int) *ragged.Tensor { return pooled("Max", device.Greatest, x, level) }

// Min is [Max] for the least value.
func Min(x *ragged.Tensor, level int) *ragged.Tensor { return pooled("Min", device.Least, x, level) }

// Total adds up every element of x into a scalar, such as [Grad] needs.
func Total(x *ragged.Tensor) *ragged.Tensor {
	const op fault.Op = "Total"
	a := tree(x).Given(op, "x")
	needNumbers(op, "x", a)
	a.RefuseNulls(op, "x")
	elements := a.Elements()
	return tensor(fold(op, "x", device.Sum, elements, device.Iota(a.Device(), 2, 0, elements.Len()), 1).AsScalar())
}

func pooled(op fault.Op, kind device.Reduction, x *ragged.Tensor, level int) *ragged.Tensor {
	level = tree(x).Level(op, "x", level)
	sequences := tree(x).Under(level)
	sequences.RefuseNulls(op, "x")
	offsets := sequences.RowOffsets()
	rows := fold(op, "x", kind, sequences.Rows(), offsets, 1)
	if kind != device.Sum && kind != device.SqrtN && offsets.Len() > 1 {
		if shortest, _ := device.LengthRange(offsets); shortest == 0 {
			rows = rows.WithValid(device.Occupied(offsets))
		}
	}
	return tensor(tree(x).WithUnder(level, rows))
}

// fold reduces the rows of each sequence, field by field. A row is width entries of node.
func fold(op fault.Op, name string, kind device.Reduction, node *array.Array, offsets device.Buffer, width int) *array.Array {
	n := device.Product(offsets.Len()-1, width)
	switch node.Kind() {
	case array.Axis:
		return array.NewAxis(n, node.Size(), fold(op, name, kind, node.Child(), offsets, width*node.Size()))
	case array.Record:
		fields := make([]*array.Array, len(node.Fields()))
		for k, field := range node.Fields() {
			fields[k] = fold(op, fieldName(name, node.Names()[k]), kind, field, offsets, width)
		}
		return array.NewRecord(node.Device(), n, node.Names(), fields)
	case array.Level:
		panic(op.Errorf("%s holds sequences of its own, which cannot be pooled row by row; take one field with Field", name))
	}
	if needNumbers(op, name, node); kind == device.Mean || kind == device.SqrtN {
		needFloats(op, name, node)
	}
	values := node.Data()
	folded := device.Reduce(kind, values, offsets, width)
	if !array.Traced(node) {
		return array.NewLeaf(folded)
	}
	return array.Derive(folded, func(g device.Buffer, in trace.Inputs) {
		in.Add(0, device.Cast(unfold(kind, wide(g), wide(values), wide(folded), offsets, width), g.DType()))
	}, node)
}

// unfold is the gradient of a reduction.
func unfold(kind device.Reduction, g, values, folded, offsets device.Buffer, width int) device.Buffer {
	switch kind {
	case device.Sum:
		return device.Expand(g, offsets, values.Len())
	case device.Mean, device.SqrtN:
		divisors := device.Cast(device.Lengths(offsets), g.DType())
		if kind == device.SqrtN {
			divisors = device.Map(device.Sqrt, divisors, device.Buffer{})
		}
		perRow := device.Iota(g.Device(), offsets.Len(), 0, width)
		return device.Expand(device.Spread(device.Div, g, divisors, perRow), offsets, values.Len())
	}
	winners := device.Cast(device.Spread(device.Equal, values, folded, offsets), g.DType())
	shares := device.Map(device.Div, g, device.Reduce(device.Sum, winners, offsets, width))
	return device.Spread(device.Mul, winners, shares, offsets)
}

// wide returns 16-bit floats as float32, for a formula whose steps would overflow or round too much in them.
func wide(b device.Buffer) device.Buffer {
	if b.DType().IsHalf() {
		return device.Cast(b, dtype.Float32)
	}
	return b
}
