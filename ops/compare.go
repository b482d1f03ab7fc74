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
func Equal(a, b any) *ragged.Tensor { return elementwise("Equal", a, b, equalColumns) }

// NotEqual returns a mask of where a != b; NotEqual(x, x) finds NaN. It takes the operands that [Equal] does.
func NotEqual(a, b any) *ragged.Tensor {
	return elementwise("NotEqual", a, b, func(op fault.Op, a, b operand) *array.Array {
		return verdicts(not(equalColumns(op, a, b).Data()), a, b)
	})
}

// Less returns a mask of where a < b. Strings compare byte by byte, as in Go. It takes the operands that [Equal] does.
func Less(a, b any) *ragged.Tensor { return elementwise("Less", a, b, comparing(less)) }

// LessEqual is [Less] for a <= b.
func LessEqual(a, b any) *ragged.Tensor {
	return elementwise("LessEqual", a, b, comparing(func(a, b device.Buffer) device.Buffer { return device.Map(device.LessEqual, a, b) }))
}

// Greater is [Less] for a > b.
func Greater(a, b any) *ragged.Tensor {
	return elementwise("Greater", a, b, comparing(func(a, b device.Buffer) device.Buffer { return less(b, a) }))
}

// GreaterEqual is [Less] for a >= b.
func GreaterEqual(a, b any) *ragged.Tensor {
	return elementwise("GreaterEqual", a, b, comparing(func(a, b device.Buffer) device.Buffer { return device.Map(device.LessEqual, b, a) }))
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

func equalColumns(_ fault.Op, a, b operand) *array.Array {
	if a.Kind() != array.Text {
		return verdicts(equal(a.Data(), b.Data()), a, b)
	}
	// Only strings of one length need their bytes read.
	alike := equal(device.Lengths(a.Offsets()), device.Lengths(b.Offsets()))
	pairs := trues(alike)
	stringsOf := func(text operand) *array.Array {
		return array.Take(device.Rows(device.MapConstant(device.Rem, pairs, max(text.Len(), 1))), text.Array) // the shorter repeats
	}
	left, right := stringsOf(a), stringsOf(b)
	differ := device.Reduce(device.Greatest, not(equal(left.Child().Data(), right.Child().Data())), left.Offsets(), 1)
	return verdicts(maskAt(lookUp(pairs, trues(not(differ))), alike.Len()), a, b)
}

func comparing(compare func(a, b device.Buffer) device.Buffer) combiner {
	return func(_ fault.Op, a, b operand) *array.Array {
		if a.Kind() == array.Text {
			signs := compareStrings(a.Array, b.Array)
			return verdicts(compare(signs, constant(signs, 0)), a, b)
		}
		return verdicts(compare(a.Data(), b.Data()), a, b)
	}
}

// compareStrings returns a number for each pair of strings that is negative, zero or positive as a's sorts before, with or after b's.
func compareStrings(a, b *array.Array) device.Buffer {
	aLengths, bLengths := device.Lengths(a.Offsets()), device.Lengths(b.Offsets())
	shared := device.Map(device.Min, aLengths, bLengths)
	plan := device.Spans(cycled(a.Offsets().Starts(), shared.Len()), shared)
	left := plan.Move(1, a.Child().Data())
	plan.Starts = cycled(b.Offsets().Starts(), shared.Len())
	right := plan.Move(1, b.Child().Data())

	// Each byte that differs gets a negative score that rises with its position, and is odd if a's is the
	// greater. The least score is then the first difference, and 0 says that there is none.
	scores := add(device.Iota(a.Device(), left.Len(), -2*left.Len(), 2), device.Cast(less(right, left), dtype.Int64))
	first := device.Reduce(device.Least, orConstant(not(equal(left, right)), scores, 0), plan.Bounds, 1)
	byBytes := device.Select(device.Cast(device.MapConstant(device.Rem, first, 2), dtype.Bool), constant(first, 1), first)
	return device.Select(device.Cast(first, dtype.Bool), byBytes, sub(aLengths, bLengths))
}
