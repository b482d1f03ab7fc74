package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Neg negates each element. Unsigned integers wrap around, as Go's do.
func Neg(x *ragged.Tensor) *ragged.Tensor { return unary("Neg", x, needNumbers, neg, negated) }

// Abs returns the absolute value of each element. Its gradient at 0 is 0.
func Abs(x *ragged.Tensor) *ragged.Tensor {
	abs := func(a device.Buffer) device.Buffer {
		if a.DType().IsUnsigned() {
			return a
		}
		return device.ByRows(a.Device(), a.DType(), a.Len(), 1, func(p device.Piece) device.Buffer { return device.Map(device.Max, p.Rows(a), neg(p.Rows(a))) })
	}
	return unary("Abs", x, needNumbers, abs, fused(func(p point) device.Buffer {
		zero := constant(p.a, 0)
		return device.Select(less(p.a, zero), neg(p.g), orConstant(less(zero, p.a), p.g, 0))
	}))
}

// ReLU replaces each negative element with 0. Its gradient at 0 is 0.
func ReLU(x *ragged.Tensor) *ragged.Tensor {
	return unary("ReLU", x, needNumbers,
		func(a device.Buffer) device.Buffer { return device.MapConstant(device.Max, a, 0) },
		fused(func(p point) device.Buffer { return orConstant(less(constant(p.y, 0), p.y), p.g, 0) }))
}

// Floor rounds each element down. It needs floats, and its gradient is 0.
func Floor(x *ragged.Tensor) *ragged.Tensor { return ofFloats("Floor", device.Floor, x, nil) }

// Exp raises e to each element. It needs floats.
func Exp(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Exp", device.Exp, x, func(p point) device.Buffer { return mul(p.g, p.y) })
}

// Log returns the natural logarithm of each element. It needs floats.
func Log(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Log", device.Log, x, func(p point) device.Buffer { return div(p.g, p.a) })
}

// Sqrt returns the square root of each element. It needs floats.
func Sqrt(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Sqrt", device.Sqrt, x, fused(func(p point) device.Buffer { return div(p.g, add(p.y, p.y)) }))
}

// Sin returns the sine of each element, in radians. It needs floats.
func Sin(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Sin", device.Sin, x, fused(func(p point) device.Buffer { return mul(p.g, apply(device.Cos, p.a)) }))
}

// Cos returns the cosine of each element, in radians. It needs floats.
func Cos(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Cos", device.Cos, x, fused(func(p point) device.Buffer { return neg(mul(p.g, apply(device.Sin, p.a))) }))
}

// Sinh applies the hyperbolic sine to each element. It needs floats.
func Sinh(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Sinh", device.Sinh, x, fused(func(p point) device.Buffer { return mul(p.g, apply(device.Cosh, p.a)) }))
}

// Cosh applies the hyperbolic cosine to each element. It needs floats.
func Cosh(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Cosh", device.Cosh, x, fused(func(p point) device.Buffer { return mul(p.g, apply(device.Sinh, p.a)) }))
}

// Tanh applies the hyperbolic tangent to each element. It needs floats.
func Tanh(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Tanh", device.Tanh, x, func(p point) device.Buffer { return device.Map(device.TanhSlope, p.g, p.y) })
}

// Sigmoid applies the logistic function 1/(1+e⁻ˣ) to each element. It needs floats.
func Sigmoid(x *ragged.Tensor) *ragged.Tensor {
	return ofFloats("Sigmoid", device.Sigmoid, x, func(p point) device.Buffer { return device.Map(device.SigmoidSlope, p.g, p.y) })
}

func ofFloats(op fault.Op, fn device.Func, x *ragged.Tensor, ofA slope) *ragged.Tensor {
	return unary(op, x, needFloats, func(a device.Buffer) device.Buffer { return apply(fn, a) }, ofA)
}
