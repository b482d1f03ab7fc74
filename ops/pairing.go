package ops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// operand is a value and what messages call it.
type operand struct {
	name string
	*array.Array
}

// pair combines the columns of two values of one structure. The result is null wherever either value is.
func pair(op fault.Op, a, b operand, combine combiner) *array.Array {
	bundles := a.Kind() == array.Bundle && b.Kind() == array.Bundle && slices.Equal(a.Names(), b.Names())
	if !bundles && !sameOutline(a.Array, b.Array) {
		panic(op.Errorf("%s is %s, but %s is %s%s", b.name, b.Type(), a.name, a.Type(), cmp.Or(promotionHint(a.Array, b.Array), pairingHint(a, b), pairingHint(b, a))))
	}
	a.Array, b.Array = sharingNulls(a.Array, b.Array)
	return pairing{op, combine, func() *fault.Error { return mismatchError(op, a, b, everyDepth) }}.walk(a, b)
}

// pairingHint says how b could be made to go with a.
func pairingHint(a, b operand) string {
	switch {
	case array.OnlyOrderDiffers(a.Array, b.Array):
		return "; their fields come in different orders"
	case a.IsScalar() || b.IsScalar() || a.Rows().Kind() != array.Axis || b.Rows().Kind() != array.Leaf:
		return ""
	case b.Levels() == 0 && a.Len() == b.Len():
		ones := strings.Repeat(", 1", len(a.Rows().Dims())-1)
		return fmt.Sprintf("; for one number to go with each item of %s, use ops.Reshape(%s%s)", a.name, b.name, ones)
	}
	return array.DenseHint(b.Array)
}

// pairWithRow combines each of rows with one row of their type.
func pairWithRow(op fault.Op, rows, row operand, combine combiner) *array.Array {
	if rows.Len() == 1 {
		return pair(op, rows, row, combine)
	}
	return pairing{op, combine, func() *fault.Error {
		return op.Errorf("%s holds sequences, so one row of it cannot go with every row", rows.name)
	}}.walk(rows, row)
}

// sameOutline reports whether two values have one type and as many items.
func sameOutline(a, b *array.Array) bool {
	return a.IsScalar() == b.IsScalar() && a.Len() == b.Len() && array.SameType(a, b)
}

// pairing walks two values of one type together.
type pairing struct {
	op       fault.Op
	combine  combiner
	mismatch func() *fault.Error // explains offsets that differ
}

func (p pairing) walk(a, b operand) *array.Array {
	var result *array.Array
	switch a.Kind() {
	case array.Leaf, array.Text:
		if result = p.combine(p.op, a, b); a.IsScalar() {
			result = result.AsScalar()
		}
	case array.Level:
		if !device.SameInts(a.Offsets(), b.Offsets()) {
			panic(p.mismatch())
		}
		fallthrough
	case array.Axis:
		result = a.WithChild(p.walk(operand{a.name, a.Child()}, operand{b.name, b.Child()}))
	default:
		result = a.WithFields(func(k int, field *array.Array) *array.Array {
			name := a.Names()[k]
			left, right := operand{fieldName(a.name, name), field}, operand{fieldName(b.name, name), b.Fields()[k]}
			if a.Kind() == array.Bundle {
				return pair(p.op, left, right, p.combine)
			}
			return p.walk(left, right)
		})
	}
	return result.WithValid(device.BothTrue(a.Valid(), cycled(b.Valid(), a.Len())))
}

// cycled repeats values, which may be absent, up to n.
func cycled(values device.Buffer, n int) device.Buffer {
	if !values.Present() || values.Len() == n {
		return values
	}
	return device.Repeat(values, n)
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
