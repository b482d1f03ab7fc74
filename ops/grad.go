package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Grad returns the gradient of f at x, structured like x, with zeros in any column that is not of floats.
// F must return a scalar that depends on x through ops; [Total] makes one. Several parameters travel as
// a [ragged.Bundle]. Second derivatives are not supported.
func Grad(f func(*ragged.Tensor) *ragged.Tensor, x *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Grad", func() *ragged.Tensor { return Grad(f, x) }, "f x", f, x)
	}
	const op fault.Op = "Grad"
	return pullBack(op, f, x, func(result *array.Array) *array.Array {
		if !result.IsScalar() || !result.DType().IsFloat() {
			panic(op.Errorf("f returned %s; want a float scalar: reduce it with ops.Total, or give ops.VJP a cotangent", result.Type()))
		}
		result.RefuseNulls(op, "the result of f")
		return array.NewLeaf(device.Constant(result.Device(), result.DType(), 1)).AsScalar()
	})
}

// VJP returns the product of a cotangent, structured like f(x), with the Jacobian of f at x: the gradient
// of the sum of cotangent times f(x). A null on either side counts as zero. Otherwise it is like [Grad].
func VJP(f func(*ragged.Tensor) *ragged.Tensor, x, cotangent *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("VJP", func() *ragged.Tensor { return VJP(f, x, cotangent) }, "f x cotangent", f, x, cotangent)
	}
	const op fault.Op = "VJP"
	tree(cotangent).Given(op, "the cotangent")
	return pullBack(op, f, x, func(result *array.Array) *array.Array {
		return tree(cotangent).On(op, "the cotangent", result.Device())
	})
}

func pullBack(op fault.Op, f func(*ragged.Tensor) *ragged.Tensor, x *ragged.Tensor, cotangentOf func(result *array.Array) *array.Array) *ragged.Tensor {
	if f == nil {
		panic(op.Errorf("f is nil"))
	}
	var tape trace.Tape
	defer tape.Close()
	hasFloats := false
	watched := tree(x).Given(op, "x").MapLeaves(func(leaf *array.Array) *array.Array {
		if !leaf.DType().IsFloat() {
			return leaf
		}
		hasFloats = true
		return leaf.WithData(leaf.Data(), tape.Watch(leaf.Mark(), leaf.Len()))
	})
	if !hasFloats {
		panic(op.Errorf("x is %s, but only floats have a gradient; convert it with ops.Cast", watched.Type()))
	}

	result := tree(calling("forward pass", -1, func() *ragged.Tensor { return f(tensor(watched)) })).Given(op, "the result of f")
	result, cotangent := sharingNulls(result, cotangentOf(result)) // which may add steps, so before the walk starts
	walk := tape.Backward()
	if !seed(op, walk, result, cotangent) {
		panic(op.Errorf("the result of f does not depend on x through ops; use f's own argument, and keep it a tensor: " +
			"values that pass through Data or Nested are not traced"))
	}
	calling("backward pass", -1, func() *ragged.Tensor { walk.Run(); return nil })

	return tensor(mapColumns(operand{"x", watched}, func(column operand) *array.Array {
		if !column.DType().IsFloat() {
			return column.Zeros(column.Len())
		}
		gradient, mark := walk.Cotangent(column.Mark())
		if !gradient.Present() {
			gradient = device.Filled(column.Device(), column.DType(), column.Len(), 0)
		}
		return column.WithData(gradient, mark)
	}))
}

// seed hands each float column of the cotangent to the walk, and reports whether any result is on its tape.
func seed(op fault.Op, walk *trace.Backward, result, cotangent *array.Array) (depends bool) {
	hand := func(_ fault.Op, column, weights operand) *array.Array {
		if column.DType().IsFloat() {
			values := orConstant(device.BothTrue(column.Valid(), weights.Valid()), weights.Data(), 0)
			depends = walk.Seed(column.Mark(), values, weights.Mark()) || depends
		}
		return column.Array
	}
	pair(op, operand{"the result of f", inheritNulls(result)}, operand{"the cotangent", inheritNulls(cotangent)}, hand)
	return depends
}
