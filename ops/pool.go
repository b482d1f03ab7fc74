package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Sum adds up all rows under each sequence of a level; an empty sequence gives zeros. The levels above
// stay. Long float sums stay accurate; integers keep their dtype, and wrap around as Go's do. Here and in
// the other reductions, the level [Whole] covers all rows, and [Columns] the columns of each.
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
	if trace.Wanted() {
		return recorded("Total", func() *ragged.Tensor { return Total(x) }, "x", x)
	}
	const op fault.Op = "Total"
	a := tree(x).Given(op, "x")
	needNumbers(op, "x", a)
	a.RefuseNulls(op, "x")
	elements := a.Elements()
	return tensor(fold(op, device.Sum, operand{"x", elements}, evenOffsets(a.Device(), 1, elements.Len()), 1).AsScalar())
}

func pooled(op fault.Op, kind device.Reduction, x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded(op, func() *ragged.Tensor { return pooled(op, kind, x, level) }, "x level", x, level)
	}
	l, offsets := rowsUnder(op, x, level)
	rows := mapRows(op, operand{"x", l.Rows()}, l.Len(), func(column operand, width int) *array.Array {
		return fold(op, kind, column, offsets, width)
	})
	if kind != device.Sum && kind != device.SqrtN {
		rows = nullWhereEmpty(offsets, rows)
	}
	return l.each(rows)
}

// rowsUnder returns a level that holds no nulls, and the offsets of its sequences into the rows.
func rowsUnder(op fault.Op, x *ragged.Tensor, number int) (level, device.Buffer) {
	l := levelOf(op, "x", x, number)
	l.RefuseNulls(op, "x")
	return l, l.RowOffsets()
}

func nullWhereEmpty(offsets device.Buffer, rows *array.Array) *array.Array {
	if shortest, _ := device.LengthRange(offsets); shortest > 0 || rows.Len() == 0 {
		return rows
	}
	return rows.WithValid(device.Occupied(offsets))
}

// mapRows returns n rows with the axes and fields of rows. Replace is told how many elements of a column make one row.
func mapRows(op fault.Op, rows operand, n int, replace func(column operand, width int) *array.Array) *array.Array {
	switch rows.Kind() {
	case array.Axis:
		size := rows.Size()
		return array.NewAxis(n, size, mapRows(op, operand{rows.name, rows.Child()}, device.Product(n, size),
			func(column operand, width int) *array.Array { return replace(column, width*size) }))
	case array.Record:
		fields := make([]*array.Array, len(rows.Fields()))
		for k, field := range rows.Fields() {
			fields[k] = mapRows(op, operand{fieldName(rows.name, rows.Names()[k]), field}, n, replace)
		}
		return array.NewRecord(rows.Device(), n, rows.Names(), fields)
	case array.Level:
		panic(op.Errorf("%s holds sequences of its own, which cannot be pooled row by row; take one field with Field", rows.name))
	}
	return replace(rows, 1)
}

// fold reduces the rows of each sequence in one column.
func fold(op fault.Op, kind device.Reduction, column operand, offsets device.Buffer, width int) *array.Array {
	if needNumbers(op, column.name, column.Array); kind == device.Mean || kind == device.SqrtN {
		needFloats(op, column.name, column.Array)
	}
	values := column.Data()
	folded := device.Reduce(kind, values, offsets, width)
	if !array.Traced(column.Array) {
		return array.NewLeaf(folded)
	}
	return array.Derive(folded, trace.Folded(offsets, width), func(g device.Buffer, in trace.Inputs) {
		in.Add(0, device.Cast(unfold(kind, wide(g), wide(values), wide(folded), offsets, width), g.DType()))
	}, column.Array)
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
