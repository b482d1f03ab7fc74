package ragged

import (
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// List is an immutable list of tensors, like TensorFlow's TensorList. It has a dtype, a shape that every
// item fits, which may be partly or wholly unknown, and perhaps a maximum size. Items may be unset.
type List array.List

// NewList makes a list. A nil elementShape is unknown, -1 is an axis of unknown size, and a nil item is unset.
func NewList(dtype DType, elementShape []int, items ...*Tensor) *List {
	const op fault.Op = "NewList"
	if dtype < Bool || dtype > Struct {
		panic(op.Errorf("the dtype is %v; want one such as ragged.Float32, or use ListOfLists for a list of lists", dtype))
	}
	c := array.Contents{Header: array.Header{DType: dtype, Shape: partialShape(op, elementShape), MaxSize: -1}, Items: make([]*array.Array, len(items))}
	for i, item := range items {
		if item == nil {
			continue
		}
		c.Items[i] = item.tree(op)
		if c.Device == nil {
			c.Device = c.Items[i].Device()
		}
		c.CheckItem(op, fmt.Sprint("item ", i), c.Items[i])
	}
	if c.Device == nil {
		c.Device = currentDevice()
	}
	return (*List)(array.NewList(c))
}

// ListOfLists makes a list of dtype [Variant], whose items are lists. A nil item is unset.
func ListOfLists(items ...*List) *List {
	c := array.Contents{Header: array.Header{Device: currentDevice(), DType: Variant, Shape: []int{}, MaxSize: -1}, Lists: make([]*array.List, len(items))}
	for i, item := range items {
		if item != nil {
			c.Lists[i] = item.list("ListOfLists")
		}
	}
	return (*List)(array.NewList(c))
}

func partialShape(op fault.Op, shape []int) array.PartialShape {
	if len(shape) > 0 && slices.Min(shape) < -1 {
		panic(op.Errorf("the element shape %s has a negative size; only -1, for unknown, is allowed", fault.Ints(shape)))
	}
	return slices.Clone(shape)
}

func (l *List) held(op fault.Op) array.Header { return (*array.List)(l).Header(op, "the list") }

func (l *List) list(op fault.Op) *array.List {
	l.held(op)
	return (*array.List)(l)
}

// Len returns the number of items, set or not.
func (l *List) Len() int { return l.list("Len").Len() }

// DType returns the dtype of the items.
func (l *List) DType() DType { return l.held("DType").DType }

// ElementShape returns the shape that every item fits: nil if unknown, with -1 for an axis of unknown size.
func (l *List) ElementShape() []int { return slices.Clone([]int(l.held("ElementShape").Shape)) }

// MaxSize returns the most items that the list may grow to, or -1 if there is no limit.
func (l *List) MaxSize() int { return l.held("MaxSize").MaxSize }

// At returns item i, or nil if it is unset.
func (l *List) At(i int) *Tensor {
	const op fault.Op = "At"
	l.list(op).CheckIndex(op, i)
	if l.DType() == Variant {
		panic(op.Errorf("the items are lists; use ListAt"))
	}
	return (*Tensor)(l.list(op).At(i))
}

// ListAt returns item i of a list of lists, or nil if it is unset.
func (l *List) ListAt(i int) *List {
	const op fault.Op = "ListAt"
	l.list(op).CheckIndex(op, i)
	if l.DType() != Variant {
		panic(op.Errorf("the items are tensors of %v; use At", l.DType()))
	}
	return (*List)(l.list(op).ListAt(i))
}

// WithMaxSize returns the list with a limit on how far it may grow; -1 removes the limit.
func (l *List) WithMaxSize(n int) *List {
	const op fault.Op = "WithMaxSize"
	c := l.held(op)
	if n != -1 && n < l.Len() {
		panic(op.Errorf("the maximum size is %d, but the list has %s; want at least that, or -1 for no limit", n, fault.Count(l.Len(), "item")))
	}
	c.MaxSize = n
	return (*List)(l.list(op).Grown(c, 0))
}

// WithElementShape returns the list with another element shape, which every set item must fit.
func (l *List) WithElementShape(shape []int) *List {
	const op fault.Op = "WithElementShape"
	c := l.list(op).Contents()
	c.Shape = partialShape(op, shape)
	if c.DType == Variant && len(shape) > 0 {
		panic(op.Errorf("the items are lists, which have no shape; got %v", c.Shape))
	}
	for i, item := range c.Items {
		if item != nil {
			c.CheckItem(op, fmt.Sprint("item ", i), item)
		}
	}
	return (*List)(array.NewList(c))
}

// String returns the items on one line of bounded length.
func (l *List) String() string {
	if l == nil {
		return "<nil>"
	}
	return (*array.List)(l).String()
}

// Format applies a verb of fmt as [Tensor.Format] does.
func (l *List) Format(f fmt.State, verb rune) {
	if l == nil {
		fmt.Fprint(f, l.String())
		return
	}
	(*array.List)(l).Print(f, verb)
}
