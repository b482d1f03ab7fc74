package ops

import (
	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Add adds element by element. The operands have equal structures, or one is a scalar or a single row,
// which goes with every row of the other. A Go scalar takes on the tensor's dtype if it fits exactly or
// that is a float. Records and bundles are added field by field, and null plus anything is null.
func Add(a, b any) *ragged.Tensor { return arithmetic("Add", device.Add, a, b) }

// Mul multiplies element by element. It takes the operands that [Add] does.
func Mul(a, b any) *ragged.Tensor { return arithmetic("Mul", device.Mul, a, b) }

// arithmetic applies a function whose arguments commute.
func arithmetic(op fault.Op, fn device.Func, a, b any) *ragged.Tensor {
	dev, aName, bName := deviceOf(a, b), "a", "b"
	if a == nil || b == nil {
		panic(op.Errorf("an operand is nil; want a tensor or a Go value"))
	}
	if _, isTensor := b.(*ragged.Tensor); array.IsGoScalar(a) && isTensor || isScalar(a) && !isScalar(b) {
		a, b, aName, bName = b, a, bName, aName
	}
	left := operand{aName, valueOn(op, aName, dev, a)}
	if isScalar(b) {
		return tensor(mapColumns(left, func(column operand) *array.Array {
			needNumbers(op, column.name, column.Array)
			scalar := elementLike(op, bName, column.Array, b)
			return combineColumns(fn, column.Array, scalar).WithValid(cycled(scalar.Valid(), column.Len()))
		}))
	}
	right := operand{bName, valueOn(op, bName, dev, b)}
	if !sameOutline(left.Array, right.Array) {
		for _, pair := range [...][2]operand{{left, right}, {right, left}} {
			whole, rows := pair[0], pair[0].Rows()
			if row, ok := asRow(pair[1].Array, rows); ok && !whole.IsScalar() {
				rows = combine(op, fn, operand{whole.name, rows}, operand{pair[1].name, row}, true)
				return tensor(whole.WithUnder(whole.Levels(), rows))
			}
		}
	}
	return tensor(combine(op, fn, left, right, false))
}

// deviceOf returns the device of the first tensor among values, or else the one for new tensors.
func deviceOf(values ...any) device.Backend {
	for _, v := range values {
		if x, ok := v.(*ragged.Tensor); ok && x != nil && tree(x).Kind() != 0 {
			return tree(x).Device()
		}
	}
	return devices.Current().(device.Backend)
}

// combine applies fn to values of one structure, or with row to each row of a and the one row b.
func combine(op fault.Op, fn device.Func, a, b operand, row bool) *array.Array {
	p := pairing{op, func(a operand, b *array.Array) *array.Array {
		needNumbers(op, a.name, a.Array)
		return combineColumns(fn, a.Array, b)
	}}
	if row {
		return p.walk(a, b)
	}
	return p.pair(a, b)
}

// combineColumns adds or multiplies a and b, which repeats if it is shorter.
func combineColumns(fn device.Func, a, b *array.Array) *array.Array {
	result := device.Map(fn, a.Data(), b.Data())
	if !array.Traced(a, b) {
		return array.NewLeaf(result)
	}
	operands := [2]device.Buffer{a.Data(), b.Data()}
	return array.Derive(result, func(g device.Buffer, in trace.Inputs) {
		for i, mine := range operands {
			if !in.Wants(i) {
				continue
			}
			part := g
			if fn == device.Mul {
				part = device.Map(device.Mul, g, operands[1-i])
			}
			if part.Len() != mine.Len() {
				part = device.Fold(device.Sum, part, mine.Len())
			}
			in.Add(i, part)
		}
	}, a, b)
}
