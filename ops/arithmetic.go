package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Add adds element by element. The operands have equal structures, or one is smaller and is repeated:
//
//   - a scalar goes with every element; a Go scalar takes on the tensor's dtype if it fits exactly or that is a float;
//   - a single row goes with every row;
//   - with fewer levels, as [Sum] or [Mean] gives, each row goes with all rows of its sequence;
//   - a row of one column, or a lone number in a sequence, goes with every element of a wide row.
//
// Records and bundles are added field by field, and null plus anything is null.
func Add(a, b any) *ragged.Tensor { return arithmetic("Add", a, b, addition()) }

func addition() primitive { return binary(device.Add, needNumbers, unchanged, unchanged) }

func unchanged(p point) device.Buffer { return p.g }
func negated(p point) device.Buffer   { return neg(p.g) }

// Sub subtracts b from a, element by element. It takes the operands that [Add] does.
func Sub(a, b any) *ragged.Tensor {
	return arithmetic("Sub", a, b, binary(device.Sub, needNumbers, unchanged, negated))
}

// Mul multiplies element by element. It takes the operands that [Add] does.
func Mul(a, b any) *ragged.Tensor {
	return arithmetic("Mul", a, b, binary(device.Mul, needNumbers,
		func(p point) device.Buffer { return mul(p.g, p.b) },
		func(p point) device.Buffer { return mul(p.g, p.a) }))
}

// Div divides a by b, element by element. As in Go, the quotient of integers drops its fraction, and
// dividing an integer by 0 is an error. It takes the operands that [Add] does.
func Div(a, b any) *ragged.Tensor {
	return divide("Div", a, b, binary(device.Div, needNumbers,
		func(p point) device.Buffer { return div(p.g, p.b) },
		fused(func(p point) device.Buffer { return neg(div(mul(p.g, p.y), p.b)) })))
}

// Mod returns the remainder of a divided by b, with the sign of a, as Go's % and math.Mod do.
// It takes the operands that [Div] does.
func Mod(a, b any) *ragged.Tensor {
	return divide("Mod", a, b, binary(device.Rem, needNumbers, unchanged,
		fused(func(p point) device.Buffer { return mul(p.g, div(sub(p.y, p.a), p.b)) })))
}

// divide refuses integer divisors of 0, except where either operand is null.
func divide(op fault.Op, a, b any, p primitive) *ragged.Tensor {
	if trace.Wanted() {
		return recorded(op, func() *ragged.Tensor { return divide(op, a, b, p) }, "a b", a, b)
	}
	if x, _ := a.(*ragged.Tensor); x != nil && tree(x).DType().IsFloat() {
		return arithmetic(op, a, b, p)
	}
	dev := deviceOf(a, b)
	marked := func(name string, v any) any {
		if v = onDevice(op, dev, argument{name, v}).value; v != nil && !array.IsGoScalar(v) {
			return tensor(inheritNulls(tree(v.(*ragged.Tensor))))
		}
		return v
	}
	return elementwise(op, marked("a", a), marked("b", b), func(op fault.Op, a, b operand) *array.Array {
		if nonzero := func(v device.Buffer) bool { return device.All(device.Cast(v, dtype.Bool)) }; b.DType().IsInteger() && !nonzero(b.Data()) {
			n := max(a.Len(), b.Len())
			divisors := cycled(b.Data(), n)
			if a.Len() > 0 {
				divisors = orConstant(device.BothTrue(cycled(a.Valid(), n), cycled(b.Valid(), n)), divisors, 1)
			}
			if a.Len() > 0 && !nonzero(divisors) {
				panic(op.Errorf("%s holds 0, and integers cannot be divided by that; for infinities, convert to floats with ops.Cast", b.name))
			}
			b.Array = array.Computed(divisors, trace.Elementwise(), b.Array)
		}
		return p.columns(op, a, b)
	})
}

// Pow raises a to the power b, element by element. It needs floats, and takes the operands that [Add] does.
func Pow(a, b any) *ragged.Tensor {
	return arithmetic("Pow", a, b, binary(device.Pow, needFloats,
		fused(func(p point) device.Buffer {
			// Lowering an exponent of 0 would make 0 times infinity where a is 0.
			lowered := sub(p.b, device.Cast(not(equal(p.b, constant(p.b, 0))), p.b.DType()))
			return mul(mul(p.g, p.b), device.Map(device.Pow, p.a, lowered))
		}),
		fused(func(p point) device.Buffer {
			base := orConstant(not(equal(p.a, constant(p.a, 0))), p.a, 1)
			return mul(mul(p.g, p.y), apply(device.Log, base))
		})))
}

// Atan2 returns the angle of the point (b, a), element by element, as math.Atan2 does.
// It needs floats, and takes the operands that [Add] does.
func Atan2(a, b any) *ragged.Tensor {
	scaled := func(p point) device.Buffer { return div(p.g, add(mul(p.a, p.a), mul(p.b, p.b))) }
	return arithmetic("Atan2", a, b, binary(device.Atan2, needFloats,
		fused(func(p point) device.Buffer { return mul(scaled(p), p.b) }),
		fused(func(p point) device.Buffer { return neg(mul(scaled(p), p.a)) })))
}

// Maximum takes the greater of each two elements. NaN propagates, and a tie shares the gradient equally.
// It takes the operands that [Add] does. For the greatest in a sequence, see [Max].
func Maximum(a, b any) *ragged.Tensor { return extreme("Maximum", device.Max, a, b) }

// Minimum is [Maximum] for the lesser element.
func Minimum(a, b any) *ragged.Tensor { return extreme("Minimum", device.Min, a, b) }

func extreme(op fault.Op, fn device.Func, a, b any) *ragged.Tensor {
	share := func(p point, mine, other device.Buffer) device.Buffer {
		halved := device.Select(equal(p.y, other), div(p.g, constant(p.g, 2)), p.g)
		return orConstant(equal(p.y, mine), halved, 0)
	}
	return arithmetic(op, a, b, binary(fn, needNumbers,
		fused(func(p point) device.Buffer { return share(p, p.a, p.b) }),
		fused(func(p point) device.Buffer { return share(p, p.b, p.a) })))
}
