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
	bare, ok := barePairOf(a, b)
	switch {
	case !ok:
		return p.spread(a, b)
	case bare.isTraced():
		return bare.combined(op, p.columns), true
	}
	p.need(op, "a", bare.left)
	return bare.holding(device.Map(p.fn, bare.left.Data(), bare.values)), true
}

// columns is the primitive's combiner.
func (p primitive) columns(op fault.Op, a, b operand) *array.Array {
	p.need(op, a.name, a.Array)
	return derived(device.Map(p.fn, a.Data(), b.Data()), p.slopes, a.Array, b.Array)
}

// spread applies the primitive to plain rows and a smaller operand without a repeated copy of that: one row for
// each of their sequences, as in Sub(x, Mean(x, 0)), or one number for each row. It reports false for any others.
func (p primitive) spread(a, b any) (*ragged.Tensor, bool) {
	x, _ := a.(*ragged.Tensor)
	y, _ := b.(*ragged.Tensor)
	if x == nil || y == nil {
		return nil, false
	}
	whole, part := tree(x), tree(y)
	swapped := whole.Levels() < part.Levels() || whole.Levels() == part.Levels() && whole.Rows().Width() < part.Rows().Width()
	if swapped {
		whole, part = part, whole
	}
	depth, rows, each := part.Levels(), whole.Rows(), part.Rows()
	perSequence := depth < whole.Levels() && array.SameType(rows, each) && isPlain(each.WithValid(device.Buffer{}))
	perRow := depth == whole.Levels() && rows.Width() > 1 && isPlain(each) && fillsRow(part, rows)
	if !perSequence && !perRow || part.IsScalar() || whole.IsScalar() || part.Len() != whole.Len() || part.Device() != whole.Device() ||
		!isPlain(rows) || !sameLevels(whole, part, depth) || fault.Catch(func() { p.need("", "", rows) }) != nil {
		return nil, false
	}
	var offsets device.Buffer
	if perRow {
		offsets = evenOffsets(rows.Device(), rows.Len(), rows.Width())
	} else {
		offsets = whole.Under(depth).RowOffsets()
	}
	values := rows.Elements().Data()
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
