package ops

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// ListStack returns a tensor whose items are the items of a list, which all have one shape.
// An unset item is zeros, shaped by the element shape and the items that are set.
func ListStack(l *ragged.List) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ListStack", func() *ragged.Tensor { return ListStack(l) }, "list", l)
	}
	const op fault.Op = "ListStack"
	c := tensorsOf(op, "the list", l)
	return tensor(stack(op, c, c.Items, func(i int) int { return i }))
}

// ListGather is [ListStack] of the items at indices. The shapes of the other items play no part.
func ListGather(l *ragged.List, indices any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ListGather", func() *ragged.Tensor { return ListGather(l, indices) }, "list indices", l, indices)
	}
	const op fault.Op = "ListGather"
	c := tensorsOf(op, "the list", l)
	positions := device.Download[int](indicesInto(op, indices, c.Device, "the list", c.Len()))
	items := make([]*array.Array, len(positions))
	for i, position := range positions {
		items[i] = c.Items[position]
	}
	return tensor(stack(op, c, items, func(i int) int { return positions[i] }))
}

// stack stacks some items of a list. Position gives their places in it, for messages.
func stack(op fault.Op, c array.Contents, items []*array.Array, position func(i int) int) *array.Array {
	var model *array.Array
	first, unset := slices.IndexFunc(items, isSet), false
	if first >= 0 {
		model = items[first]
	} else if model = zeroItem(c); model == nil {
		panic(op.Errorf("no item is set, and the element shape %v does not say what zeros to use; complete it with WithElementShape", c.Shape))
	}
	for i, item := range items {
		if unset = unset || item == nil; item != nil && !sameOutline(item, model) {
			panic(op.Errorf("item %d is %s, but item %d is %s; for items of different lengths use ListConcat",
				position(i), item.Type(), position(first), model.Type()))
		}
	}
	parts := items
	if unset {
		parts = orElse(items, model.Zeros(model.Len()))
	} else if len(items) == 0 {
		parts = []*array.Array{model.Zeros(0)}
	}
	if model.IsScalar() {
		return array.Concat(parts...)
	}
	return array.NewAxis(len(items), model.Len(), array.Concat(parts...))
}

// ListConcat returns one level of sequences, one for each item of a list. The items may differ in length
// only. An unset item is zeros if the element shape is fully known, and an error otherwise.
func ListConcat(l *ragged.List) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ListConcat", func() *ragged.Tensor { return ListConcat(l) }, "list", l)
	}
	const op fault.Op = "ListConcat"
	c := tensorsOf(op, "the list", l)
	parts := c.Items
	if i := slices.Index(parts, nil); i >= 0 {
		zeros := zeroItem(c)
		if zeros == nil {
			panic(op.Errorf("item %d is unset, and the element shape %v does not say how long it is", i, c.Shape))
		}
		parts = orElse(parts, zeros)
	}
	offsets := make([]int, len(parts)+1)
	for i, part := range parts {
		if part.IsScalar() || !array.SameType(part, parts[0]) {
			part.Like(op, fmt.Sprint("item ", i), parts[0], "item 0")
		}
		offsets[i+1] = offsets[i] + part.Len()
	}
	if len(parts) == 0 {
		parts = []*array.Array{noRows(op, c)}
	}
	return tensor(array.NewLevel(device.Upload(c.Device, offsets...), array.Concat(parts...)))
}

func isSet(item *array.Array) bool { return item != nil }

// orElse returns items with a stand-in for each that is unset.
func orElse(items []*array.Array, standIn *array.Array) []*array.Array {
	all := make([]*array.Array, len(items))
	for i, item := range items {
		all[i] = cmp.Or(item, standIn)
	}
	return all
}

// zeroItem returns an item of zeros, or nil if the list does not say what that is.
func zeroItem(c array.Contents) *array.Array {
	if c.Shape == nil || slices.Contains(c.Shape, -1) {
		return nil
	}
	var element *array.Array
	switch {
	case c.DType != dtype.Record:
		element = array.Empty(c.Device, c.DType)
	case c.Sample != nil:
		element = c.Sample.Elements()
	default:
		return nil
	}
	size := 1
	for _, axis := range c.Shape {
		size = device.Product(size, axis)
	}
	return array.NewDense(element.Zeros(size), c.Shape)
}

// noRows returns an item of length 0 for a list that has no items.
func noRows(op fault.Op, c array.Contents) *array.Array {
	shape := c.Shape
	if len(shape) > 0 {
		c.Shape = append([]int{0}, shape[1:]...)
		if item := zeroItem(c); item != nil {
			return item
		}
		if c.Sample != nil {
			return c.Sample
		}
	}
	panic(op.Errorf("the list has no items, and its element shape %v does not say what their rows would be", shape))
}
