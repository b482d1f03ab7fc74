package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// ListPush returns the list with x as one more item. A list that is at its maximum size, or whose element
// shape x does not fit, is an error. A loop of pushes takes linear time.
func ListPush(l *ragged.List, x *ragged.Tensor) *ragged.List {
	if trace.Wanted() {
		return recorded("ListPush", func() *ragged.List { return ListPush(l, x) }, "list x", l, x)
	}
	const op fault.Op = "ListPush"
	return push(op, "the list", l, operand{"x", tree(x).Given(op, "x")})
}

func push(op fault.Op, name string, l *ragged.List, item operand) *ragged.List {
	c := tensorsOf(op, name, l)
	if c.Len() == c.MaxSize {
		panic(op.Errorf("%s is at its maximum size of %d", name, c.MaxSize))
	}
	return (*ragged.List)(accepting(op, c, item).Pushed(item.Array))
}

// accepting refuses an item that the list cannot hold. A list with no item set moves to the item's device.
func accepting(op fault.Op, c array.Contents, item operand) array.Contents {
	if c.Device != item.Device() && !slices.ContainsFunc(c.Items, isSet) {
		c.Device, c.Sample = item.Device(), nil
	}
	c.CheckItem(op, item.name, item.Array)
	return c
}

// ListPop returns the list without its last item, and that item as [ListGet] gives it.
func ListPop(l *ragged.List) (rest *ragged.List, last *ragged.Tensor) {
	if trace.Wanted() {
		return recordedPair("ListPop", func() (*ragged.List, *ragged.Tensor) { return ListPop(l) }, "list → rest last", l)
	}
	const op fault.Op = "ListPop"
	c := tensorsOf(op, "the list", l)
	n := c.Len()
	if n == 0 {
		panic(op.Errorf("the list has no items"))
	}
	last = itemOrZeros(op, c, n-1)
	c.Items = slices.Clip(c.Items[:n-1]) // or a push could claim the slot of an unset item of l
	return newList(c), last
}

// ListGet returns item i. Where the list's At gives nil for an unset item, this gives zeros, shaped by the
// element shape and the items that are set.
func ListGet(l *ragged.List, i int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ListGet", func() *ragged.Tensor { return ListGet(l, i) }, "list i", l, i)
	}
	const op fault.Op = "ListGet"
	return itemOrZeros(op, holding(op, l, i), i)
}

func itemOrZeros(op fault.Op, c array.Contents, i int) *ragged.Tensor {
	if c.Items[i] != nil {
		return tensor(c.Items[i])
	}
	zeros := zeroItem(c)
	if k := slices.IndexFunc(c.Items, isSet); zeros == nil && k >= 0 {
		model := c.Items[k]
		if !slices.ContainsFunc(c.Items, func(item *array.Array) bool { return item != nil && !sameOutline(item, model) }) {
			if zeros = model.Zeros(model.Len()); model.IsScalar() {
				zeros = zeros.AsScalar()
			}
		}
	}
	if zeros == nil {
		panic(op.Errorf("item %d is unset, and neither the element shape %v nor the other items say what zeros to use; "+
			"complete it with WithElementShape", i, c.Shape))
	}
	return tensor(zeros)
}

// ListSet returns the list with x in place of item i.
func ListSet(l *ragged.List, i int, x *ragged.Tensor) *ragged.List {
	if trace.Wanted() {
		return recorded("ListSet", func() *ragged.List { return ListSet(l, i, x) }, "list i x", l, i, x)
	}
	const op fault.Op = "ListSet"
	c := accepting(op, holding(op, l, i), operand{"x", tree(x).Given(op, "x")})
	c.Items = slices.Clone(c.Items)
	c.Items[i] = tree(x)
	return newList(c)
}

// holding returns the contents of a list that has an item i.
func holding(op fault.Op, l *ragged.List, i int) array.Contents {
	c := tensorsOf(op, "the list", l)
	if i < 0 || i >= c.Len() {
		panic(op.Errorf("the index is %d, but %s", i, fault.Range("the list", c.Len())))
	}
	return c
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
	return newList(resize(op, (*array.List)(l).Given(op, "the list"), size))
}

// resize returns contents with items of their own.
func resize(op fault.Op, c array.Contents, size int) array.Contents {
	if checkListLength(op, size); c.MaxSize >= 0 && size > c.MaxSize {
		panic(op.Errorf("the list would have %s, but its maximum size is %d", fault.Count(size, "item"), c.MaxSize))
	}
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
	joined := resize(op, mergedType(op, "a", left, "b", right), left.Len()+right.Len())
	copy(joined.Lists[len(left.Lists):], right.Lists)
	copy(joined.Items[len(left.Items):], right.Items)
	return (*ragged.List)(checkedList(op, joined))
}
