package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// operand is a value and what messages call it.
type operand struct {
	name string
	*array.Array
}

// pairing walks two values of one structure together.
type pairing struct {
	op fault.Op
	// columns makes the result's column from two of one dtype.
	columns func(a operand, b *array.Array) *array.Array
}

// pair returns the shared structure over the new columns, null wherever either value is.
func (p pairing) pair(a, b operand) *array.Array {
	bundles := a.Kind() == array.Bundle && b.Kind() == array.Bundle && slices.Equal(a.Names(), b.Names())
	if !bundles && !sameOutline(a.Array, b.Array) {
		hint := ""
		if a.DType() != b.DType() {
			hint = "; nothing is promoted: convert one with ops.Cast"
		}
		panic(p.op.Errorf("%s is %s, but %s is %s%s", b.name, b.Type(), a.name, a.Type(), hint))
	}
	return p.walk(a, b)
}

// sameOutline reports whether two values have one type and as many items.
func sameOutline(a, b *array.Array) bool {
	return a.IsScalar() == b.IsScalar() && a.Len() == b.Len() && array.SameType(a, b)
}

// walk is pair for nodes of one type. B may be one row, which then goes with every row of a.
func (p pairing) walk(a, b operand) *array.Array {
	var result *array.Array
	switch a.Kind() {
	case array.Leaf, array.Text:
		if result = p.columns(a, b.Array); a.IsScalar() {
			result = result.AsScalar()
		}
	case array.Level:
		p.checkOffsets(a, b)
		fallthrough
	case array.Axis:
		result = a.WithChild(p.walk(operand{a.name, a.Child()}, operand{b.name, b.Child()}))
	default:
		result = a.WithFields(func(k int, field *array.Array) *array.Array {
			name := a.Names()[k]
			left, right := operand{fieldName(a.name, name), field}, operand{fieldName(b.name, name), b.Fields()[k]}
			if a.Kind() == array.Bundle {
				return p.pair(left, right)
			}
			return p.walk(left, right)
		})
	}
	return result.WithValid(device.BothTrue(a.Valid(), cycled(b.Valid(), a.Len())))
}

func (p pairing) checkOffsets(a, b operand) {
	if device.SameInts(a.Offsets(), b.Offsets()) {
		return
	}
	if a.Len() != b.Len() {
		panic(p.op.Errorf("%s holds sequences, so one row of it cannot go with every row", a.name))
	}
	i, left, right := firstLengthDifference(a.Offsets(), b.Offsets())
	panic(p.op.Errorf("the offsets differ: in a level of type %s, sequence %d has length %d in %s, but %d in %s",
		a.Type(), i, left, a.name, right, b.name))
}

// firstLengthDifference compares unequal offsets of as many sequences.
func firstLengthDifference(a, b device.Buffer) (sequence, inA, inB int) {
	left, right := device.Download[int](device.Lengths(a)), device.Download[int](device.Lengths(b))
	for left[sequence] == right[sequence] {
		sequence++
	}
	return sequence, left[sequence], right[sequence]
}

// cycled repeats null flags up to n.
func cycled(valid device.Buffer, n int) device.Buffer {
	if !valid.Present() || valid.Len() == n {
		return valid
	}
	return device.Repeat(valid, n)
}

// mapColumns returns x's structure and nulls over new columns, each made from one of x's.
func mapColumns(x operand, replace func(column operand) *array.Array) *array.Array {
	switch x.Kind() {
	case array.Leaf, array.Text:
		column := replace(x)
		if x.IsScalar() {
			column = column.AsScalar()
		}
		return column.WithValid(device.BothTrue(x.Valid(), column.Valid()))
	case array.Axis, array.Level:
		return x.WithChild(mapColumns(operand{x.name, x.Child()}, replace))
	}
	return x.WithFields(func(k int, field *array.Array) *array.Array {
		return mapColumns(operand{fieldName(x.name, x.Names()[k]), field}, replace)
	})
}
