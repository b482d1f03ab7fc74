package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// rowLike returns one row of the type of rows. V is such a row, a scalar for each of its elements, or nil for null.
func rowLike(op fault.Op, name string, rows *array.Array, v any) *array.Array {
	dev := rows.Device()
	if v == nil {
		return rows.Zeros(1).WithValid(device.Constant(dev, dtype.Bool, 0))
	}
	if isScalar(v) {
		return filled(op, name, rows, 1, v)
	}
	value := valueOn(op, name, dev, v)
	row, ok := asRow(value, rows)
	if !ok {
		panic(op.Errorf("%s is %s, but a row of x is %s; want a scalar or one such row", name, value.Type(), rows.EntryType()))
	}
	return row
}

// asRow returns value as one row of the type of rows, if it is such a row or holds exactly one.
func asRow(value, rows *array.Array) (*array.Array, bool) {
	if value.Kind() == array.Bundle {
		return nil, false
	}
	if row := value.AsEntry(); array.SameType(row, rows) {
		return row, true
	}
	return value, value.Len() == 1 && array.SameType(value, rows)
}

// isScalar reports whether v is a single number, bool or string, in Go or as a tensor.
func isScalar(v any) bool {
	if x, ok := v.(*ragged.Tensor); ok {
		return x != nil && tree(x).IsScalar() && (tree(x).Kind() == array.Leaf || tree(x).Kind() == array.Text)
	}
	return array.IsGoScalar(v)
}

// filled returns n entries of the type of node, with a scalar in every element and sequences left empty.
func filled(op fault.Op, name string, node *array.Array, n int, scalar any) *array.Array {
	switch node.Kind() {
	case array.Level:
		return node.Zeros(n)
	case array.Axis:
		return array.NewAxis(n, node.Size(), filled(op, name, node.Child(), device.Product(n, node.Size()), scalar))
	case array.Record:
		fields := node.WithFields(func(k int, field *array.Array) *array.Array {
			return filled(op, name+" for the field "+array.Label(node.Names()[k]), field, n, scalar)
		})
		return array.NewRecord(node.Device(), n, node.Names(), fields.Fields())
	}
	return copies(elementLike(op, name, node, scalar), n)
}

// elementLike returns a scalar as one element for a column.
func elementLike(op fault.Op, name string, column *array.Array, scalar any) *array.Array {
	t := column.DType()
	if x, ok := scalar.(*ragged.Tensor); ok {
		if element := tree(x).On(op, name, column.Device()); element.DType() == t {
			return element.AsEntry()
		}
		panic(op.Errorf("%s is %v, but the tensor holds %v; nothing is promoted: convert one with ops.Cast", name, x.DType(), t))
	}
	element, ok := array.FromGoScalar(column.Device(), t, scalar)
	if !ok {
		given, hint := array.FromGo(op, name, column.Device(), scalar), ""
		if given.DType().IsNumber() && t.IsNumber() {
			hint = "; nothing is promoted: convert the tensor with ops.Cast"
		}
		panic(op.Errorf("%s is %v, which %v cannot hold exactly%s", name, given, t, hint))
	}
	return element.Constant()
}
