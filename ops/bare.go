package ops

import (
	"cmp"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// This file is the short way for the commonest operands of an elementwise op: numbers or bools, of which only
// single elements may be null, in tensors of one structure or as Go scalars. All others, and every misuse but
// of a dtype, take the long way.

// bareColumn returns the column of v if that and x are such tensors, of one structure; or else nil.
func bareColumn(x *array.Array, v any) *array.Array {
	y, _ := v.(*ragged.Tensor)
	if x == nil || y == nil {
		return nil
	}
	column := tree(y)
	if x.IsScalar() || column.IsScalar() || x.Len() != column.Len() || x != column && x.Device() != column.Device() {
		return nil
	}
	for ; x.Kind() == column.Kind(); x, column = x.Child(), column.Child() {
		switch kind := x.Kind(); {
		case kind == array.Leaf:
			return column
		case x.Valid().Present() || column.Valid().Present():
			return nil
		case kind == array.Axis && x.Size() == column.Size():
		case kind != array.Level || !device.SameInts(x.Offsets(), column.Offsets()):
			return nil
		}
	}
	return nil
}

// barePair is a tensor x, and the values that go with those of its column.
type barePair struct {
	x, left *array.Array
	right   *array.Array // nil for a Go scalar
	values  device.Buffer
}

func barePairOf(a, b any) (p barePair, ok bool) {
	x, _ := a.(*ragged.Tensor)
	if p.x = tree(x); array.IsGoScalar(b) {
		if p.left = bareColumn(p.x, a); p.left != nil {
			p.values, ok = array.GoNumber(p.left.Device(), p.left.DType(), b)
		}
		return p, ok
	}
	if p.right = bareColumn(p.x, b); p.right == nil {
		return p, false
	}
	p.left, p.values = p.x.Elements(), p.right.Data()
	return p, p.left.Data().DType() == p.values.DType()
}

// isTraced reports whether the step must be kept, for which it needs columns.
func (p *barePair) isTraced() bool {
	return trace.Recording() || p.left.Mark().Live() || p.right != nil && p.right.Mark().Live()
}

func (p *barePair) valid() device.Buffer {
	if p.right == nil {
		return p.left.Valid()
	}
	return device.BothTrue(p.left.Valid(), p.right.Valid())
}

// holding returns a result that is not traced.
func (p *barePair) holding(values device.Buffer) *ragged.Tensor {
	return tensor(p.x.Refilled(values, p.valid()))
}

func (p *barePair) combined(op fault.Op, combine combiner) *ragged.Tensor {
	right := p.right
	if right == nil {
		right = array.NewLeaf(p.values).Constant()
	}
	return tensor(p.x.WithElements(combine(op, operand{"a", p.left}, operand{"b", right}).WithValid(p.valid())))
}

// chooseBare is [Where] for a bool for each element, if nothing is null or traced.
func chooseBare(mask, yes, no any) (*ragged.Tensor, bool) {
	m, _ := mask.(*ragged.Tensor)
	flags, first, second := bareColumn(tree(m), mask), bareColumn(tree(m), yes), bareColumn(tree(m), no)
	lead := cmp.Or(first, second)
	if flags == nil || lead == nil || flags.DType() != dtype.Bool || !isPlain(flags) {
		return nil, false
	}
	valuesOf := func(column *array.Array, v any) (device.Buffer, bool) {
		if array.IsGoScalar(v) {
			return array.GoNumber(lead.Device(), lead.DType(), v)
		}
		if column == nil {
			return device.Buffer{}, false
		}
		return column.Data(), column.DType() == lead.DType() && isPlain(column)
	}
	a, aFits := valuesOf(first, yes)
	b, bFits := valuesOf(second, no)
	if !aFits || !bFits {
		return nil, false
	}
	return tensor(tree(m).Refilled(device.Select(flags.Data(), a, b), device.Buffer{})), true
}
