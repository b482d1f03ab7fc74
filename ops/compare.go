package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Equal returns a mask of where a == b. It takes the operands that [Add] does, and bools and strings too.
// NaN equals nothing, and comparing with null gives null. To compare two whole tensors, use [ragged.Equal].
func Equal(a, b any) *ragged.Tensor {
	return compare("Equal", a, b, comparison{device.Equal, false})
}

// NotEqual returns a mask of where a != b; NotEqual(x, x) finds NaN. It takes the operands that [Equal] does.
func NotEqual(a, b any) *ragged.Tensor {
	return elementwise("NotEqual", a, b, func(_ fault.Op, a, b operand) *array.Array {
		return verdicts(not(compareColumns(device.Equal, a.Array, b.Array)), a, b)
	})
}

// Less returns a mask of where a < b. Strings compare byte by byte, as in Go. It takes the operands that [Equal] does.
func Less(a, b any) *ragged.Tensor { return compare("Less", a, b, comparison{device.Less, false}) }

// LessEqual is [Less] for a <= b.
func LessEqual(a, b any) *ragged.Tensor {
	return compare("LessEqual", a, b, comparison{device.LessEqual, false})
}

// Greater is [Less] for a > b.
func Greater(a, b any) *ragged.Tensor {
	return compare("Greater", a, b, comparison{device.Less, true})
}

// GreaterEqual is [Less] for a >= b.
func GreaterEqual(a, b any) *ragged.Tensor {
	return compare("GreaterEqual", a, b, comparison{device.LessEqual, true})
}

// And returns a mask of where two masks are both true. They go together as the operands of [Add] do.
func And(a, b any) *ragged.Tensor {
	return arithmetic("And", a, b, binary(device.Min, needBools, nil, nil))
}

// Or is [And] for where either is true. For exactly one, use [NotEqual].
func Or(a, b any) *ragged.Tensor {
	return arithmetic("Or", a, b, binary(device.Max, needBools, nil, nil))
}

// Not inverts a mask.
func Not(x *ragged.Tensor) *ragged.Tensor { return unary("Not", x, needBools, not, nil) }

// verdicts returns the column of a comparison.
func verdicts(mask device.Buffer, a, b operand) *array.Array {
	return array.Computed(mask, trace.Elementwise(), a.Array, b.Array)
}

// comparison is Less, LessEqual or Equal, which may take its operands the other way round.
type comparison struct {
	fn      device.Func
	swapped bool
}

func compare(op fault.Op, a, b any, c comparison) *ragged.Tensor {
	if !trace.Recording() {
		if bare, ok := barePairOf(a, b); ok {
			left, right := inOrder(c, bare.left.Data(), bare.values)
			return bare.holding(device.Map(c.fn, left, right))
		}
	}
	return elementwise(op, a, b, func(_ fault.Op, a, b operand) *array.Array {
		left, right := inOrder(c, a.Array, b.Array)
		return verdicts(compareColumns(c.fn, left, right), a, b)
	})
}

func inOrder[T any](c comparison, a, b T) (first, second T) {
	if c.swapped {
		return b, a
	}
	return a, b
}

// compareColumns takes numbers, bools or strings, of which the shorter repeats.
func compareColumns(fn device.Func, a, b *array.Array) device.Buffer {
	if a.Kind() != array.Text {
		return device.Map(fn, a.Data(), b.Data())
	}
	mask := a.Device().Alloc(dtype.Bool, max(a.Len(), b.Len())*min(a.Len(), b.Len(), 1))
	a.Device().Compare(fn, mask, keysOf(a), keysOf(b))
	return mask
}
