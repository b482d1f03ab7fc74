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
// An unset item is zeros, shaped by the element shape and the items that are set. A null item stays null.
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
	model, first := modelAmong(items)
	if model == nil || items[first].IsNullRun() && items[first].Kind() == array.Level {
		model = cmp.Or(zeroItem(c.Header), model)
	}
	if model == nil {
		panic(op.Errorf("no item is set, and the element shape %v does not say what zeros to use; complete it with WithElementShape", c.Shape))
	}
	if first < 0 {
		model = model.Following(c.Items...)
	}
	gaps := false
	for i, item := range items {
		if isWhole(item) && sameOutline(item, model) {
			continue
		}
		if gaps = true; item != nil && !fitsBeside(item, model) {
			panic(op.Errorf("item %d is %s, but item %d is %s; for items of different lengths use ListConcat",
				position(i), item.Type(), position(first), model.Type()))
		}
	}
	parts, valid := items, device.Buffer{}
	if len(items) == 0 {
		parts = []*array.Array{model.Slice(0, 0)}
	} else if gaps {
		parts, valid = orElse(items, model.Zeros(model.Len()).Following(model), isWhole), notNull(c.Device, items)
	}
	if model.IsScalar() {
		return array.Concat(parts...)
	}
	return array.NewAxis(len(items), model.Len(), array.Concat(parts...)).Masked(valid)
}

// modelAmong returns what the first item holds that is set and, if there is one such, not null. It is nil if none is set.
func modelAmong(items []*array.Array) (model *array.Array, position int) {
	if position = slices.IndexFunc(items, isWhole); position < 0 {
		position = slices.IndexFunc(items, isSet)
	}
	if position < 0 {
		return nil, position
	}
	return heldBy(items[position]), position
}

// heldBy returns an item or, for a null row or sequence, entries of the type that it would hold.
func heldBy(item *array.Array) *array.Array {
	if item.IsNullRun() {
		return item.Child()
	}
	return item
}

// fitsBeside reports whether an item has the type and length of model. A null sequence has any length.
func fitsBeside(item, model *array.Array) bool {
	if item.IsNullRun() && item.Kind() == array.Level {
		return !model.IsScalar() && array.SameType(item.Child(), model)
	}
	return sameOutline(heldBy(item), model)
}

// notNull returns a mask that is false for each null row or sequence, or absent if there is none.
func notNull(dev device.Backend, items []*array.Array) device.Buffer {
	isNull := func(item *array.Array) bool { return item != nil && item.IsNullRun() }
	if !slices.ContainsFunc(items, isNull) {
		return device.Buffer{}
	}
	valid := make([]bool, len(items))
	for i, item := range items {
		valid[i] = !isNull(item)
	}
	return device.Upload(dev, valid...)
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
		zeros := zeroItem(c.Header)
		if zeros == nil {
			panic(op.Errorf("item %d is unset, and the element shape %v does not say how long it is", i, c.Shape))
		}
		parts = orElse(parts, zeros, isSet)
	}
	valid := notNull(c.Device, parts)
	if valid.Present() {
		parts = mapSet(parts, heldBy)
	}
	offsets := make([]int, len(parts)+1)
	for i, part := range parts {
		if part.IsScalar() || !array.SameType(part, parts[0]) {
			part.Like(op, fmt.Sprint("item ", i), parts[0], "item 0")
		}
		offsets[i+1] = offsets[i] + part.Len()
	}
	if len(parts) == 0 {
		parts = []*array.Array{noRows(op, c.Header)}
	}
	return tensor(array.NewLevel(device.Upload(c.Device, offsets...), array.Concat(parts...)).Masked(valid))
}

func isSet(item *array.Array) bool { return item != nil }

func isWhole(item *array.Array) bool { return item != nil && !item.IsNullRun() }

// orElse returns items with a stand-in for each that is not to be kept.
func orElse(items []*array.Array, standIn *array.Array, keep func(*array.Array) bool) []*array.Array {
	all := make([]*array.Array, len(items))
	for i, item := range items {
		if all[i] = item; !keep(item) {
			all[i] = standIn
		}
	}
	return all
}

// zeroItem returns an item of zeros, or nil if the list does not say what that is.
func zeroItem(c array.Header) *array.Array {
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
	return array.NewDense(element.Zeros(size).Following(c.Sample), c.Shape)
}

// noRows returns an item of length 0 for a list that has no items.
func noRows(op fault.Op, c array.Header) *array.Array {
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
