package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// primitive is a function of two elements that devices have, with what it needs and its slopes.
type primitive struct {
	fn     device.Func
	need   requirement
	slopes [2]slope
}

func binary(fn device.Func, need requirement, ofA, ofB slope) primitive {
	return primitive{fn, need, [2]slope{ofA, ofB}}
}

// arithmetic is elementwise for a primitive.
func arithmetic(op fault.Op, a, b any, p primitive) *ragged.Tensor {
	if result, ok := p.directly(op, a, b); ok {
		return result
	}
	return elementwise(op, a, b, p.columns)
}

// directly tries the ways that need no broadcasting, unless the call is to be recorded.
func (p primitive) directly(op fault.Op, a, b any) (*ragged.Tensor, bool) {
	if trace.Wanted() {
		return nil, false
	}
	if result, ok := combineBare(op, a, b, p.columns); ok {
		return tensor(result), true
	}
	return p.spread(a, b)
}

// columns is the primitive's combiner.
func (p primitive) columns(op fault.Op, a, b operand) *array.Array {
	p.need(op, a.name, a.Array)
	return derived(device.Map(p.fn, a.Data(), b.Data()), p.slopes, a.Array, b.Array)
}

// spread applies the primitive to plain rows and one such row for each of their sequences, as in
// Sub(x, Mean(x, 0)), without a repeated copy of the latter. It reports false for any other operands.
func (p primitive) spread(a, b any) (*ragged.Tensor, bool) {
	x, _ := a.(*ragged.Tensor)
	y, _ := b.(*ragged.Tensor)
	if x == nil || y == nil {
		return nil, false
	}
	whole, part := tree(x), tree(y)
	swapped := whole.Levels() < part.Levels()
	if swapped {
		whole, part = part, whole
	}
	depth := part.Levels()
	if depth == whole.Levels() || part.IsScalar() || part.Len() != whole.Len() || !array.SameType(whole.Rows(), part.Rows()) || part.Device() != whole.Device() {
		return nil, false
	}
	rows, each := whole.Rows(), part.Rows()
	if rows.DType().Size() == 0 || !isPlain(rows) || !isPlain(each.WithValid(device.Buffer{})) || !sameLevels(whole, part, depth) ||
		fault.Catch(func() { p.need("", "", rows) }) != nil {
		return nil, false
	}
	offsets, values := whole.Under(depth).RowOffsets(), rows.Elements().Data()
	if each.Valid().Present() && !device.All(device.Map(device.LessEqual, device.Occupied(offsets), each.Valid())) {
		return nil, false
	}
	var result device.Buffer
	if swapped {
		result = device.Expand(each.Elements().Data(), offsets, values.Len())
		result.Device().Map(p.fn, result, result, values)
	} else {
		result = device.Spread(p.fn, values, each.Elements().Data(), offsets)
	}
	return tensor(withNullsOf(whole, depth, part).WithElements(array.NewLeaf(result))), true
}
