package ops

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// These let plans and gradients read as formulas. The shorter operand repeats.

func add(a, b device.Buffer) device.Buffer   { return device.Map(device.Add, a, b) }
func sub(a, b device.Buffer) device.Buffer   { return device.Map(device.Sub, a, b) }
func mul(a, b device.Buffer) device.Buffer   { return device.Map(device.Mul, a, b) }
func div(a, b device.Buffer) device.Buffer   { return device.Map(device.Div, a, b) }
func less(a, b device.Buffer) device.Buffer  { return device.Map(device.Less, a, b) }
func equal(a, b device.Buffer) device.Buffer { return device.Map(device.Equal, a, b) }
func not(mask device.Buffer) device.Buffer   { return device.MapConstant(device.Equal, mask, 0) }

func apply(fn device.Func, a device.Buffer) device.Buffer { return device.Map(fn, a, device.Buffer{}) }

// constant returns one element of the dtype of like.
func constant(like device.Buffer, v int) device.Buffer {
	return device.Constant(like.Device(), like.DType(), v)
}

// infinity is constant for an infinite float.
func infinity(like device.Buffer, sign int) device.Buffer {
	return device.FromBits(like.Device(), like.DType(), dtype.FloatBits(like.DType(), math.Inf(sign)))
}

// neg flips the sign, even of a float zero. Unsigned integers wrap around.
func neg(a device.Buffer) device.Buffer {
	if a.DType().IsFloat() {
		return mul(a, constant(a, -1))
	}
	return sub(constant(a, 0), a)
}

// orConstant returns values where mask is true or absent, and v elsewhere.
func orConstant(mask, values device.Buffer, v int) device.Buffer {
	if !mask.Present() {
		return values
	}
	return device.Select(mask, values, constant(values, v))
}

// wide returns 16-bit floats as float32, for a formula whose steps would overflow or round too much in them.
func wide(b device.Buffer) device.Buffer {
	if b.DType().IsHalf() {
		return device.Cast(b, dtype.Float32)
	}
	return b
}
