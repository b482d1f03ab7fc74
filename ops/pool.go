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

// EmbeddingBag adds up the rows of a dense table that each innermost sequence of indices names. It is
// Sum(Gather(table, indices), -1) without the gathered rows in between.
func EmbeddingBag(table *ragged.Tensor, indices any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("EmbeddingBag", func() *ragged.Tensor { return EmbeddingBag(table, indices) }, "table indices", table, indices)
	}
	const op fault.Op = "EmbeddingBag"
	rows := tree(table).WithItems(op, "table")
	needNumbers(op, "table", rows)
	if rows.RefuseNulls(op, "table"); rows.Levels() > 0 {
		panic(op.Errorf("table is %s; want dense rows%s", rows.Type(), array.DenseHint(rows)))
	}
	given := operand{"indices", integersIn(op, "indices", rows.Device(), indices)}
	if given.Levels() == 0 || given.Rows().Kind() != array.Leaf {
		panic(op.Errorf("indices is %s; want sequences of integers", given.Type()))
	}
	checkIndices(op, given, "table", rows.Len())
	bags := levelOf(op, given.name, tensor(given.Array), -1)
	positions, offsets, shape, width := given.Elements().Data(), bags.Offsets(), rows.Dims(), rows.Width()
	shape[0] = bags.Len()
	if !isPlain(rows) {
		gathered := array.Take(device.Rows(positions), rows).Elements()
		return bags.each(array.NewDense(fold(op, device.Sum, operand{"table", gathered}, offsets, width), shape))
	}
	sums := rows.Device().Alloc(rows.DType(), device.Product(bags.Len(), width))
	rows.Device().SumRows(sums, rows.Elements().Data(), positions, offsets, width)
	return bags.each(array.NewDense(array.NewLeaf(sums), shape))
}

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
	if noneEmpty(offsets, total(offsets)) {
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
		return device.Along(values, offsets, width, func(p device.Piece) device.Buffer {
			divisors := device.Cast(device.Lengths(p.Offsets), g.DType())
			if kind == device.SqrtN {
				divisors = apply(device.Sqrt, divisors)
			}
			if width > 1 {
				divisors = device.Expand(divisors, evenOffsets(divisors.Device(), divisors.Len(), width), divisors.Len()*width)
			}
			return device.Expand(div(p.Each(g), divisors), p.Offsets, p.Rows(values).Len())
		})
	}
	return device.Along(values, offsets, width, func(p device.Piece) device.Buffer {
		winners := device.Cast(device.Spread(device.Equal, p.Rows(values), p.Each(folded), p.Offsets), g.DType())
		return device.Spread(device.Mul, winners, div(p.Each(g), device.Reduce(device.Sum, winners, p.Offsets, width)), p.Offsets)
	})
}
