package ops

import (
	"cmp"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Reshape gives every row another shape, and moves no elements. One size may be -1, for what keeps the
// rows as large as they are; with no shape, each element becomes a row. If the rows change in size, each
// innermost sequence must hold a whole number of the new ones.
func Reshape(x *ragged.Tensor, shape ...int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Reshape", func() *ragged.Tensor { return Reshape(x, shape...) }, "x shape", x, slices.Clone(shape))
	}
	const op fault.Op = "Reshape"
	a := tree(x).WithItems(op, "x")
	rows := a.Rows()
	shape, width := rowShape(op, shape, rows.Width())
	reshaped := func(n int) *array.Array { return array.NewDense(rows.Flat(), append([]int{n}, shape...)) }
	if width == rows.Width() {
		return tensor(a.WithUnder(a.Levels(), reshaped(rows.Len()).Masked(rows.Valid())))
	}
	if width == 0 {
		panic(op.Errorf("rows of the shape %s hold no elements, but a row of x holds %d", fault.Ints(shape), rows.Width()))
	}
	l := levelOver(op, operand{"x", a}, a.Levels())
	elements := device.MapConstant(device.Mul, l.Offsets(), rows.Width())
	if i, _, found := outside(device.MapConstant(device.Rem, elements, width), 0); found {
		panic(op.Errorf("%s holds %s, which is not a whole number of rows of %d",
			l.path(i-1), fault.Count(elements.Int(i)-elements.Int(i-1), "element"), width))
	}
	offsets := device.MapConstant(device.Div, elements, width)
	return l.regrouped(offsets, reshaped(total(offsets)))
}

// rowShape returns shape with any -1 worked out from the size that rows have, and the elements in it.
func rowShape(op fault.Op, shape []int, before int) (known []int, width int) {
	open := slices.Index(shape, -1)
	known, width = slices.Clone(shape), 1
	for i, size := range shape {
		if i == open {
			continue
		}
		if size < 0 {
			panic(op.Errorf("the shape %s has a negative size; only one -1 is allowed", fault.Ints(shape)))
		}
		width = device.Product(width, size)
	}
	if open < 0 {
		return known, width
	}
	if width == 0 || before%width != 0 {
		panic(op.Errorf("no size for -1 makes the shape %s hold the %s of a row of x", fault.Ints(shape), fault.Count(before, "element")))
	}
	known[open] = before / width
	return known, before
}

// Transpose swaps the last two axes of a matrix, or of rows that are matrices.
func Transpose(x *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Transpose", func() *ragged.Tensor { return Transpose(x) }, "x", x)
	}
	const op fault.Op = "Transpose"
	a := tree(x).WithItems(op, "x")
	shape := a.Rows().Dims()
	last := len(shape) - 1
	if last < 1+min(a.Levels(), 1) {
		panic(op.Errorf("x is %s, which does not end in two dense axes%s", a.Type(),
			cmp.Or(array.DenseHint(a), "; for sequences, see ops.Pad or ops.ToSteps")))
	}
	if last == 1 {
		return tensor(transposed(a.AsEntry()).Item(0))
	}
	depth := a.Levels() + last - 2
	return tensor(a.WithUnder(depth, transposed(a.Under(depth))))
}

// transposed swaps the two axes of each entry. A null matrix stays null, and a null row makes a column of nulls.
func transposed(matrices *array.Array) *array.Array {
	rows := matrices.Child()
	elements, height, width := rows.Flat(), matrices.Size(), rows.Size()
	switch {
	case elements.Len() == 0:
	case matrices.Len() == 1 && isBlock(elements):
		elements = array.Derive(device.Transposed(elements.Data(), height, width), trace.Relation{}, func(g device.Buffer, in trace.Inputs) {
			in.Add(0, device.Transposed(g, width, height))
		}, elements)
	case isPlain(elements):
		elements = array.NewLeaf(transposeInBlocks(elements.Data(), height, width))
	default:
		elements = array.Take(device.Rows(transpositions(rows.Device(), matrices.Len(), width, height, width)), elements)
	}
	return array.NewDense(elements, []int{matrices.Len(), width, height}).WithValid(matrices.Valid())
}

// transpositions returns the plan that turns the first columns of n matrices into rows.
func transpositions(dev device.Backend, n, columns, height, width int) device.Buffer {
	return grid(grid(device.Iota(dev, n, 0, height*width), columns, 1), height, width)
}

// transposeInBlocks moves one small plan along, since a plan for every element would be larger than they are.
func transposeInBlocks(values device.Buffer, height, width int) device.Buffer {
	dev, n, size := values.Device(), values.Len(), height*width
	block := min(blockSize(n), n)
	count, columns := max(block/size, 1), min(max(block/height, 1), width)
	plan, result := transpositions(dev, count, columns, height, width), dev.Alloc(values.DType(), n)
	for corner := 0; corner < n; corner += count * size {
		for column := 0; column < width; column += columns {
			lo := corner + column*height
			hi := min(lo+plan.Len(), corner+count*size, n)
			dev.Move(result.Slice(lo, hi), []device.Buffer{values}, device.Runs{Starts: plan.Slice(0, hi-lo), Shift: corner + column, Total: hi - lo}, 1)
		}
	}
	return result
}
