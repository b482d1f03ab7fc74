package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Tanh applies the hyperbolic tangent to each element. It needs floats.
func Tanh(x *ragged.Tensor) *ragged.Tensor {
	return smooth("Tanh", device.Tanh, x, func(y, one device.Buffer) device.Buffer {
		return device.Map(device.Sub, one, device.Map(device.Mul, y, y))
	})
}

// Sigmoid applies the logistic function 1/(1+e⁻ˣ) to each element. It needs floats.
func Sigmoid(x *ragged.Tensor) *ragged.Tensor {
	return smooth("Sigmoid", device.Sigmoid, x, func(y, one device.Buffer) device.Buffer {
		return device.Map(device.Mul, y, device.Map(device.Sub, one, y))
	})
}

// smooth applies a function of floats whose slope follows from its result y.
func smooth(op fault.Op, fn device.Func, x *ragged.Tensor, slope func(y, one device.Buffer) device.Buffer) *ragged.Tensor {
	return tensor(mapColumns(operand{"x", tree(x).Given(op, "x")}, func(column operand) *array.Array {
		needFloats(op, column.name, column.Array)
		y := device.Map(fn, column.Data(), device.Buffer{})
		return array.Derive(y, func(g device.Buffer, in trace.Inputs) {
			in.Add(0, device.Map(device.Mul, g, slope(y, device.Constant(y.Device(), y.DType(), 1))))
		}, column.Array)
	}))
}

// ReLU replaces each negative element with 0. Its gradient at 0 is 0.
func ReLU(x *ragged.Tensor) *ragged.Tensor {
	const op fault.Op = "ReLU"
	return tensor(mapColumns(operand{"x", tree(x).Given(op, "x")}, func(column operand) *array.Array {
		needNumbers(op, column.name, column.Array)
		zero := device.Constant(column.Device(), column.DType(), 0)
		y := device.Map(device.Max, column.Data(), zero)
		return array.Derive(y, func(g device.Buffer, in trace.Inputs) {
			in.Add(0, device.Select(device.Map(device.Less, zero, y), g, zero))
		}, column.Array)
	}))
}
