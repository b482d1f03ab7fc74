package ops

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// ListAdd adds two lists of one length item by item, with no broadcasting, and lists of lists likewise.
// Where one item is unset, the result has the other. The element shapes are merged.
func ListAdd(a, b *ragged.List) *ragged.List {
	if trace.Wanted() {
		return recorded("ListAdd", func() *ragged.List { return ListAdd(a, b) }, "a b", a, b)
	}
	return (*ragged.List)(addLists("a", (*array.List)(a), "b", (*array.List)(b)))
}

func addLists(aName string, a *array.List, bName string, b *array.List) *array.List {
	const op fault.Op = "ListAdd"
	left, right := a.Given(op, aName), b.Given(op, bName)
	sum := mergedType(op, aName, left, bName, right)
	if left.Len() != right.Len() {
		panic(op.Errorf("%s has %s, but %s has %d", aName, fault.Count(left.Len(), "item"), bName, right.Len()))
	}
	at := func(name string, i int) string { return name + "[" + strconv.Itoa(i) + "]" }
	sum.Lists = addItems(left.Lists, right.Lists, func(i int, p, q *array.List) *array.List {
		return addLists(at(aName, i), p, at(bName, i), q)
	})
	columns, small := addition().columns, addSmall(left.Items, right.Items)
	sum.Items = addItems(left.Items, right.Items, func(i int, p, q *array.Array) *array.Array {
		if small[i] != nil {
			return small[i]
		}
		if p.IsNullRun() && fitsBeside(p, heldBy(q)) {
			return p
		}
		if q.IsNullRun() && fitsBeside(q, heldBy(p)) {
			return q
		}
		return pair(op, operand{at(aName, i), p}, operand{at(bName, i), q}, columns)
	})
	if slices.Equal(left.Shape, right.Shape) && (left.Shape == nil) == (right.Shape == nil) {
		return array.NewList(sum)
	}
	return checkedList(op, sum)
}

// addSmall adds the pairs of small, plain items together, since a call for each would cost more than its sums.
// It gives nil for the other pairs.
func addSmall(a, b []*array.Array) []*array.Array {
	const mostBytes = 32 << 10
	const batch, batchBytes = 1 << 10, 4 << 20 // any one sum keeps its batch alive
	sums := make([]*array.Array, len(a))
	room := min(len(a), batch)
	places, offsets := make([]int, 0, room), make([]int, 1, room+1)
	left, right := make([]device.Buffer, 0, room), make([]device.Buffer, 0, room)
	var views array.Slab
	for i, p := range a {
		if q := b[i]; p != nil && q != nil && sameOutline(p, q) && isPlain(p) && isPlain(q) {
			if data := p.Elements().Data(); data.DType().IsNumber() && data.Size() <= mostBytes {
				places, offsets = append(places, i), append(offsets, offsets[len(places)]+data.Len())
				left, right = append(left, data), append(right, q.Elements().Data())
			}
		}
		if n := len(places); n > 0 && (n == batch || offsets[n]*left[0].DType().Size() >= batchBytes || i == len(a)-1) {
			all := device.MapPairs(device.Add, left, right, offsets)
			for k, place := range places {
				sums[place] = views.Like(a[place], all.Slice(offsets[k], offsets[k+1]))
			}
			if n < batch {
				views = array.Slab{} // or its nodes would tie many such batches together
			}
			places, offsets, left, right = places[:0], offsets[:1], left[:0], right[:0]
		}
	}
	return sums
}

// mergedType returns a's contents with what both lists say about their items.
func mergedType(op fault.Op, aName string, a array.Contents, bName string, b array.Contents) array.Contents {
	shape, compatible := a.Shape.Merge(b.Shape)
	switch {
	case a.DType != b.DType:
		panic(op.Errorf("%s holds %v, but %s holds %v; nothing is promoted", aName, a.DType, bName, b.DType))
	case !compatible:
		panic(op.Errorf("%s has the element shape %v, but %s has %v", aName, a.Shape, bName, b.Shape))
	case a.Device != b.Device && a.DType != dtype.Variant:
		panic(op.Errorf("%s is on %v, but %s is on %v", aName, a.Device, bName, b.Device))
	}
	a.Shape, a.Sample = shape, cmp.Or(a.Sample, b.Sample)
	return a
}

// checkedList refuses an item that fitted its own list's element shape, but not the merged one.
func checkedList(op fault.Op, c array.Contents) *array.List {
	for i, item := range c.Items {
		if item != nil {
			c.CheckItem(op, "item "+strconv.Itoa(i), item)
		}
	}
	return array.NewList(c)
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
func ListZerosLike(l *ragged.List) *ragged.List {
	if trace.Wanted() {
		return recorded("ListZerosLike", func() *ragged.List { return ListZerosLike(l) }, "list", l)
	}
	return (*ragged.List)(zerosLike((*array.List)(l)))
}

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
