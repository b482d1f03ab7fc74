package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// argument is a tensor or a Go value, and what messages call it.
type argument struct {
	name  string
	value any
}

// combiner makes a column from two of one dtype, of which the shorter repeats.
type combiner func(op fault.Op, a, b operand) *array.Array

// elementwise combines the operands that [Add] describes.
func elementwise(op fault.Op, a, b any, combine combiner) *ragged.Tensor {
	if trace.Wanted() {
		return recorded(op, func() *ragged.Tensor { return elementwise(op, a, b, combine) }, "a b", a, b)
	}
	if bare, ok := barePairOf(a, b); ok {
		return bare.combined(op, combine)
	}
	return tensor(combineArguments(op, argument{"a", a}, argument{"b", b}, combine))
}

func combineArguments(op fault.Op, a, b argument, combine combiner) *array.Array {
	dev := deviceOf(a.value, b.value)
	if a.value == nil || b.value == nil {
		panic(op.Errorf("an operand is nil; want a tensor or a Go value"))
	}
	swapped := func(op fault.Op, b, a operand) *array.Array { return combine(op, a, b) }
	if leads(b.value, a.value) {
		return combineArguments(op, b, a, swapped)
	}
	traced := isTraced(a.value) || isTraced(b.value)
	left := operand{a.name, forGradient(valueOn(op, a.name, dev, a.value), traced)}
	if isScalar(b.value) {
		return mapColumns(left, func(column operand) *array.Array {
			scalar := elementLike(op, b.name, column.Array, b.value)
			return combine(op, column, operand{b.name, scalar}).WithValid(cycled(scalar.Valid(), column.Len()))
		})
	}
	right := operand{b.name, forGradient(valueOn(op, b.name, dev, b.value), traced)}
	if !sameOutline(left.Array, right.Array) {
		if result, ok := combineWithRow(op, left, right, combine); ok {
			return result
		}
		if result, ok := combineWithRow(op, right, left, swapped); ok {
			return result
		}
		left.Array, right.Array = sharingNulls(left.Array, right.Array)
		right.Array = broadcast(op, right, left)
		left.Array = broadcast(op, left, right)
	}
	return pair(op, left, right, combine)
}

// leads reports whether a is the operand that a scalar b must fit, rather than the other way round.
func leads(a, b any) bool {
	if array.IsGoScalar(a) && array.IsGoScalar(b) {
		return isGoFloat(a) && !isGoFloat(b)
	}
	return !isScalar(a) && isScalar(b) || !array.IsGoScalar(a) && array.IsGoScalar(b)
}

func isGoFloat(v any) bool {
	switch v.(type) {
	case float32, float64:
		return true
	}
	return false
}

// combineWithRow combines each row of whole with row, if that is one such row.
func combineWithRow(op fault.Op, whole, row operand, combine combiner) (*array.Array, bool) {
	one, ok := asRow(row.Array, whole.Rows())
	if !ok || whole.IsScalar() {
		return nil, false
	}
	return whole.WithUnder(whole.Levels(), pairWithRow(op, operand{whole.name, whole.Rows()}, operand{row.name, one}, combine)), true
}

// forGradient marks, in a traced call, each element that is under a null, so that its slope, which may be
// NaN, can be kept out of the gradient.
func forGradient(a *array.Array, traced bool) *array.Array {
	if traced {
		return inheritNulls(a)
	}
	return a
}

func isTraced(v any) bool {
	x, _ := v.(*ragged.Tensor)
	return x != nil && tree(x).OnTape()
}

// point is where a gradient is taken: y is the function of a, and of b if it takes two, and g is y's cotangent.
type point struct{ g, y, a, b device.Buffer }

// slope returns one operand's share of the cotangent.
type slope func(p point) device.Buffer

// fused returns a slope of several steps that takes them a piece at a time.
func fused(s slope) slope {
	return func(p point) device.Buffer {
		n, width := p.g.Len(), 1
		if shorter := min(p.a.Len(), p.b.Len()); shorter < n {
			width = shorter
		}
		return device.ByRows(p.g.Device(), p.g.DType(), n/max(width, 1), width, func(piece device.Piece) device.Buffer {
			of := func(b device.Buffer) device.Buffer {
				if b.Len() < n {
					return piece.All(b)
				}
				return piece.Rows(b)
			}
			return s(point{of(p.g), of(p.y), of(p.a), of(p.b)})
		})
	}
}

// derived returns the column y, which was computed element by element from one or two operands.
func derived(y device.Buffer, slopes [2]slope, operands ...*array.Array) *array.Array {
	if !array.Traced(operands...) {
		return array.NewLeaf(y)
	}
	a, b := operands[0], operands[len(operands)-1]
	return array.Derive(y, trace.Elementwise(), func(g device.Buffer, in trace.Inputs) {
		p := point{wide(g), wide(y), wide(a.Data()), wide(b.Data())}
		valid := device.BothTrue(cycled(a.Valid(), y.Len()), cycled(b.Valid(), y.Len()))
		for i, operand := range [...]*array.Array{a, b} {
			if slopes[i] == nil || !in.Wants(i) {
				continue
			}
			part := orConstant(valid, slopes[i](p), 0)
			if part.Len() != operand.Len() {
				part = device.Fold(device.Sum, part, operand.Len())
			}
			in.Add(i, device.Cast(part, g.DType()))
		}
	}, operands...)
}

// requirement refuses a column that a function does not work on.
type requirement func(op fault.Op, name string, column *array.Array)

// unary applies a function to every column of x.
func unary(op fault.Op, x *ragged.Tensor, need requirement, f func(a device.Buffer) device.Buffer, ofA slope) *ragged.Tensor {
	if trace.Wanted() {
		return recorded(op, func() *ragged.Tensor { return unary(op, x, need, f, ofA) }, "x", x)
	}
	if column := bareColumn(tree(x), x); column != nil && !array.Traced(column) {
		need(op, "x", column)
		return tensor(tree(x).Refilled(f(column.Data()), column.Valid()))
	}
	return tensor(mapColumns(operand{"x", forGradient(tree(x).Given(op, "x"), isTraced(x))}, func(column operand) *array.Array {
		need(op, column.name, column.Array)
		return derived(f(column.Data()), [2]slope{ofA}, column.Array)
	}))
}
