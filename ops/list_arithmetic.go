package ops

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// ListAdd adds two lists of one length item by item, with no broadcasting, and lists of lists likewise.
// Where one item is unset, the result has the other. The element shapes are merged.
func ListAdd(a, b *ragged.List) *ragged.List {
	return (*ragged.List)(addLists("a", (*array.List)(a), "b", (*array.List)(b)))
}

func addLists(aName string, a *array.List, bName string, b *array.List) *array.List {
	const op fault.Op = "ListAdd"
	left, right := a.Given(op, aName), b.Given(op, bName)
	shape, compatible := left.Shape.Merge(right.Shape)
	switch {
	case left.DType != right.DType:
		panic(op.Errorf("%s holds %v, but %s holds %v; nothing is promoted", aName, left.DType, bName, right.DType))
	case left.Len() != right.Len():
		panic(op.Errorf("%s has %s, but %s has %d", aName, fault.Count(left.Len(), "item"), bName, right.Len()))
	case !compatible:
		panic(op.Errorf("%s has the element shape %v, but %s has %v", aName, left.Shape, bName, right.Shape))
	case left.Device != right.Device && left.DType != dtype.Variant:
		panic(op.Errorf("%s is on %v, but %s is on %v", aName, left.Device, bName, right.Device))
	}
	at := func(name string, i int) string { return name + "[" + strconv.Itoa(i) + "]" }
	sum := left
	sum.Shape, sum.Sample = shape, cmp.Or(left.Sample, right.Sample)
	sum.Lists = addItems(left.Lists, right.Lists, func(i int, p, q *array.List) *array.List {
		return addLists(at(aName, i), p, at(bName, i), q)
	})
	sum.Items = addItems(left.Items, right.Items, func(i int, p, q *array.Array) *array.Array {
		return combine(op, device.Add, operand{at(aName, i), p}, operand{at(bName, i), q}, false)
	})
	for i, item := range sum.Items {
		if item != nil { // one that passed through has met only its own list's element shape
			sum.CheckItem(op, "item "+strconv.Itoa(i), item)
		}
	}
	return array.NewList(sum)
}

func addItems[T any](a, b []*T, add func(i int, p, q *T) *T) []*T {
	sums := slices.Clone(a)
	for i, q := range b {
		if a[i] != nil && q != nil {
			sums[i] = add(i, a[i], q)
		} else if q != nil {
			sums[i] = q
		}
	}
	return sums
}

// ListZerosLike returns the list with zeros in place of each set item, through any lists inside it.
// Unset items stay unset.
func ListZerosLike(l *ragged.List) *ragged.List { return (*ragged.List)(zerosLike((*array.List)(l))) }

func zerosLike(l *array.List) *array.List {
	c := l.Given("ListZerosLike", "the list")
	c.Items, c.Lists = mapSet(c.Items, (*array.Array).ZerosLike), mapSet(c.Lists, zerosLike)
	return array.NewList(c)
}

func mapSet[T any](items []*T, replace func(*T) *T) []*T {
	mapped := slices.Clone(items)
	for i, item := range items {
		if item != nil {
			mapped[i] = replace(item)
		}
	}
	return mapped
}
