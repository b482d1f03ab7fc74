package ops

import (
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// maxListLength bounds the lists that ops make, whose items cost a few hundred bytes each.
const maxListLength = 1 << 24

func checkListLength(op fault.Op, n int) {
	if n > maxListLength {
		panic(op.Errorf("the list would have %d items, but the most is %d", n, maxListLength))
	}
}

func newList(c array.Contents) *ragged.List { return (*ragged.List)(array.NewList(c)) }

// tensorHeader returns the header of a list of tensors, refusing a list of lists.
func tensorHeader(op fault.Op, name string, l *ragged.List) array.Header {
	h := (*array.List)(l).Header(op, name)
	if h.DType == dtype.Variant {
		panic(op.Errorf("the items of %s are lists, not tensors; take one with ListAt or ops.ListPopList", name))
	}
	return h
}

// tensorsOf is tensorHeader for the whole contents.
func tensorsOf(op fault.Op, name string, l *ragged.List) array.Contents {
	tensorHeader(op, name, l)
	return (*array.List)(l).Contents()
}

// listOf returns n unset items of a shape, each to hold entries like those given. A gradient can follow the
// list back to those even if no item is ever set.
func listOf(entries *array.Array, shape []int, n int) array.Contents {
	h := array.Header{Device: entries.Device(), DType: entries.DType(), Shape: shape, MaxSize: -1, Sample: entries.Zeros(0).Following(entries)}
	return array.Contents{Header: h, Items: make([]*array.Array, n)}
}

// listOfItems returns n unset items, each to be like an item of a.
func listOfItems(op fault.Op, a *array.Array, n int) array.Contents {
	checkListLength(op, n)
	if a.Kind() == array.Level || a.Kind() == array.Axis {
		return listOf(a.Child(), a.Dims()[1:], n)
	}
	return listOf(a, a.Dims()[1:], n)
}

// ListFromTensor returns a list with each item of x as an item. The items share memory with x.
func ListFromTensor(x *ragged.Tensor) *ragged.List {
	if trace.Wanted() {
		return recorded("ListFromTensor", func() *ragged.List { return ListFromTensor(x) }, "x", x)
	}
	const op fault.Op = "ListFromTensor"
	a := tree(x).WithItems(op, "x")
	c := listOfItems(op, a, a.Len())
	var views array.Slab
	for i := range c.Items {
		c.Items[i] = views.Item(a, i)
	}
	return newList(c)
}

// ListScatter returns a list of size items, with item i of x at indices[i] and the others unset.
// Where an index repeats, the last item wins. A size of -1 is the largest index plus one.
func ListScatter(x *ragged.Tensor, indices any, size int) *ragged.List {
	if trace.Wanted() {
		return recorded("ListScatter", func() *ragged.List { return ListScatter(x, indices, size) }, "x indices size", x, indices, size)
	}
	const op fault.Op = "ListScatter"
	a := tree(x).WithItems(op, "x")
	targets := targetsOf(op, a, indices)
	if size < -1 {
		panic(op.Errorf("size is %d; want 0 or more, or -1 for the largest index plus one", size))
	}
	if size == -1 {
		size = sizeToHold(op, targets)
	}
	c := listOfItems(op, a, size)
	var views array.Slab
	for i, target := range placesIn(op, targets, size) {
		c.Items[target] = views.Item(a, i)
	}
	return newList(c)
}

// ListScatterInto is [ListScatter] into an existing list, which grows to hold the largest index.
func ListScatterInto(l *ragged.List, indices any, x *ragged.Tensor) *ragged.List {
	if trace.Wanted() {
		return recorded("ListScatterInto", func() *ragged.List { return ListScatterInto(l, indices, x) }, "list indices x", l, indices, x)
	}
	const op fault.Op = "ListScatterInto"
	h, a := tensorHeader(op, "the list", l), tree(x).WithItems(op, "x")
	targets, list := targetsOf(op, a, indices), (*array.List)(l)
	size := max(list.Len(), sizeToHold(op, targets))
	checkRoom(op, h, size)
	for i, target := range placesIn(op, targets, size) {
		list = put(op, list, target, argument{"x[" + strconv.Itoa(i) + "]", tensor(a.Item(i))})
	}
	return (*ragged.List)(list)
}

// targetsOf returns one index for each item of a.
func targetsOf(op fault.Op, a *array.Array, indices any) device.Buffer {
	targets := integersOn(op, "indices", a.Device(), indices)
	if targets.Len() != a.Len() {
		panic(op.Errorf("got %s, but x has %s; want one for each", fault.Count(targets.Len(), "index"), fault.Count(a.Len(), "item")))
	}
	return targets
}

func sizeToHold(op fault.Op, targets device.Buffer) int {
	_, greatest := device.Extent(targets, device.Buffer{})
	checkListLength(op, greatest)
	return min(targets.Len(), 1) * (max(greatest, 0) + 1)
}

// placesIn returns targets, checked against a list of a size.
func placesIn(op fault.Op, targets device.Buffer, size int) []int {
	checkIndices(op, operand{"indices", array.NewLeaf(targets)}, "the list", size)
	return device.Download[int](targets)
}

// ListSplit cuts the items of x into runs of the given lengths, and returns a list of those runs.
func ListSplit(x *ragged.Tensor, lengths any) *ragged.List {
	if trace.Wanted() {
		return recorded("ListSplit", func() *ragged.List { return ListSplit(x, lengths) }, "x lengths", x, lengths)
	}
	const op fault.Op = "ListSplit"
	a := tree(x).WithItems(op, "x")
	values := integersOn(op, "lengths", a.Device(), lengths)
	checkListLength(op, values.Len())
	offsets := array.Grouping{Op: op, Name: "lengths", Count: a.Len(), Noun: "item"}.CheckLengths(values)
	return splitIntoList(a, device.Download[int](offsets))
}

func splitIntoList(a *array.Array, offsets []int) *ragged.List {
	c := listOf(a, a.Dims(), len(offsets)-1)
	c.Shape[0] = -1
	var views array.Slab
	for i := range c.Items {
		c.Items[i] = views.Slice(a, offsets[i], offsets[i+1])
	}
	return newList(c)
}

// ListPushBackBatch returns the lists with item i of x appended to list i.
// A list that is at its maximum size, or whose element shape the item does not fit, is an error.
func ListPushBackBatch(lists []*ragged.List, x *ragged.Tensor) []*ragged.List {
	if trace.Wanted() {
		return recorded("ListPushBackBatch", func() []*ragged.List { return ListPushBackBatch(lists, x) }, "lists x", slices.Clone(lists), x)
	}
	const op fault.Op = "ListPushBackBatch"
	a := tree(x).WithItems(op, "x")
	if a.Len() != len(lists) {
		panic(op.Errorf("got %s, but x has %s; want one for each", fault.Count(len(lists), "list"), fault.Count(a.Len(), "item")))
	}
	pushed := make([]*ragged.List, len(lists))
	for i, l := range lists {
		name := "lists[" + strconv.Itoa(i) + "]"
		pushed[i] = push(op, name, l, argument{"the item for " + name, tensor(a.Item(i))})
	}
	return pushed
}
