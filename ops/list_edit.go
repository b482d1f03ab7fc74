package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// ListPush returns the list with x as one more item: a tensor, a Go value or, for a list of lists, a list.
// A list that is at its maximum size, or whose element shape x does not fit, is an error.
func ListPush(l *ragged.List, x any) *ragged.List {
	if trace.Wanted() {
		return recorded("ListPush", func() *ragged.List { return ListPush(l, x) }, "list x", l, x)
	}
	return push("ListPush", "the list", l, argument{"x", x})
}

func push(op fault.Op, name string, l *ragged.List, item argument) *ragged.List {
	list := (*array.List)(l)
	if h := list.Header(op, name); list.Len() == h.MaxSize {
		panic(op.Errorf("%s is at its maximum size of %d", name, h.MaxSize))
	}
	return (*ragged.List)(put(op, list, list.Len(), item))
}

// put sets item i, refusing one that the list cannot hold. A list with no item set moves to the item's device.
func put(op fault.Op, list *array.List, i int, item argument) *array.List {
	h := list.Header(op, "the list")
	inner, isList := item.value.(*ragged.List)
	switch {
	case isList && h.DType == dtype.Variant:
		(*array.List)(inner).Header(op, item.name)
		return list.With(h, i, (*array.List)(inner))
	case isList:
		panic(op.Errorf("%s is a list, but the list holds tensors of %v; ragged.ListOfLists makes a list of lists", item.name, h.DType))
	case h.DType == dtype.Variant:
		panic(op.Errorf("the items of the list are lists, but %s is not one", item.name))
	}
	if dev := deviceOf(item.value); dev != h.Device && !slices.ContainsFunc(list.Contents().Items, isSet) {
		h.Device, h.Sample = dev, nil
	}
	a := valueOn(op, item.name, h.Device, item.value)
	h.CheckItem(op, item.name, a)
	return list.With(h, i, a)
}

// ListPop returns the list without its last item, and that item as [ListGet] gives it.
// For a list of lists, see [ListPopList].
func ListPop(l *ragged.List) (rest *ragged.List, last *ragged.Tensor) {
	if trace.Wanted() {
		return recordedPair("ListPop", func() (*ragged.List, *ragged.Tensor) { return ListPop(l) }, "list → rest last", l)
	}
	const op fault.Op = "ListPop"
	tensorHeader(op, "the list", l)
	rest = popped(op, l)
	return rest, itemOrZeros(op, l, rest.Len())
}

// ListPopList is [ListPop] for a list of lists. An unset item gives nil, as it does for the method ListAt.
func ListPopList(l *ragged.List) (rest, last *ragged.List) {
	if trace.Wanted() {
		return recordedPair("ListPopList", func() (*ragged.List, *ragged.List) { return ListPopList(l) }, "list → rest last", l)
	}
	const op fault.Op = "ListPopList"
	if h := (*array.List)(l).Header(op, "the list"); h.DType != dtype.Variant {
		panic(op.Errorf("the items are tensors of %v; use ops.ListPop", h.DType))
	}
	rest = popped(op, l)
	return rest, l.ListAt(rest.Len())
}

func popped(op fault.Op, l *ragged.List) *ragged.List {
	if l.Len() == 0 {
		panic(op.Errorf("the list has no items"))
	}
	return (*ragged.List)((*array.List)(l).Popped())
}

// ListGet returns item i. Where the list's At gives nil for an unset item, this gives zeros, shaped by the
// element shape and the items that are set. For a list of lists, use the method ListAt.
func ListGet(l *ragged.List, i int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ListGet", func() *ragged.Tensor { return ListGet(l, i) }, "list i", l, i)
	}
	return itemOrZeros("ListGet", l, i)
}

func itemOrZeros(op fault.Op, l *ragged.List, i int) *ragged.Tensor {
	h, list := tensorHeader(op, "the list", l), (*array.List)(l)
	if list.CheckIndex(op, i); list.At(i) != nil {
		return tensor(list.At(i))
	}
	if zeros := zeroItem(h); zeros != nil {
		return tensor(zeros)
	}
	items := list.Contents().Items
	model, _ := modelAmong(items)
	if model == nil || slices.ContainsFunc(items, func(item *array.Array) bool { return item != nil && !fitsBeside(item, model) }) {
		panic(op.Errorf("item %d is unset, and neither the element shape %v nor the other items say what zeros to use; "+
			"complete it with WithElementShape", i, h.Shape))
	}
	zeros := model.Zeros(model.Len()).Following(model)
	if model.IsScalar() {
		zeros = zeros.AsScalar()
	}
	return tensor(zeros)
}

// ListSet returns the list with x, which is as for [ListPush], in place of item i.
func ListSet(l *ragged.List, i int, x any) *ragged.List {
	if trace.Wanted() {
		return recorded("ListSet", func() *ragged.List { return ListSet(l, i, x) }, "list i x", l, i, x)
	}
	const op fault.Op = "ListSet"
	list := (*array.List)(l)
	list.Header(op, "the list")
	list.CheckIndex(op, i)
	return (*ragged.List)(put(op, list, i, argument{"x", x}))
}

// ListResize returns the list cut short, or made up with unset items, to the given size.
func ListResize(l *ragged.List, size int) *ragged.List {
	if trace.Wanted() {
		return recorded("ListResize", func() *ragged.List { return ListResize(l, size) }, "list size", l, size)
	}
	const op fault.Op = "ListResize"
	if size < 0 {
		panic(op.Errorf("size is %d; want 0 or more", size))
	}
	list := (*array.List)(l)
	h := list.Header(op, "the list")
	checkRoom(op, h, size)
	if size < list.Len()-list.Len()/16-1 { // too many to pop one by one
		return newList(resize(list.Contents(), size))
	}
	for list.Len() > size {
		list = list.Popped()
	}
	return (*ragged.List)(list.Grown(h, size))
}

func checkRoom(op fault.Op, h array.Header, size int) {
	if checkListLength(op, size); h.MaxSize >= 0 && size > h.MaxSize {
		panic(op.Errorf("the list would have %s, but its maximum size is %d", fault.Count(size, "item"), h.MaxSize))
	}
}

// resize returns contents with items of their own.
func resize(c array.Contents, size int) array.Contents {
	if c.DType == dtype.Variant {
		c.Lists = resized(c.Lists, size)
	} else {
		c.Items = resized(c.Items, size)
	}
	return c
}

func resized[T any](items []*T, size int) []*T {
	fresh := make([]*T, size)
	copy(fresh, items)
	return fresh
}

// ListJoin returns the items of a, then those of b, whose dtype and element shape must agree with a's.
// The maximum size is a's.
func ListJoin(a, b *ragged.List) *ragged.List {
	if trace.Wanted() {
		return recorded("ListJoin", func() *ragged.List { return ListJoin(a, b) }, "a b", a, b)
	}
	const op fault.Op = "ListJoin"
	left, right := (*array.List)(a).Given(op, "a"), (*array.List)(b).Given(op, "b")
	checkRoom(op, left.Header, left.Len()+right.Len())
	joined := resize(mergedType(op, "a", left, "b", right), left.Len()+right.Len())
	copy(joined.Lists[len(left.Lists):], right.Lists)
	copy(joined.Items[len(left.Items):], right.Items)
	return (*ragged.List)(checkedList(op, joined))
}
