package array

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// List is an immutable TensorList. A *ragged.List converts to and from a *List.
type List struct {
	base  Contents // the header, and the items before any edits
	n     int
	edits *edits
	flat  atomic.Pointer[Contents] // base with the edits made, once asked for
}

// Header is what a list says of its items.
type Header struct {
	Device  device.Backend
	DType   dtype.DType
	Shape   PartialShape
	MaxSize int    // -1 for none
	Sample  *Array // if not nil, has the type of the items' entries, which DType and Shape do not give for records
}

// Contents is what a list holds.
type Contents struct {
	Header
	Items []*Array // nil where unset
	Lists []*List  // in place of Items, for dtype Variant
}

// NewList wraps contents that nothing will change.
func NewList(contents Contents) *List { return &List{base: contents, n: contents.Len()} }

// Contents returns what the list holds. The caller must not change its slices. The first call on an edited
// list takes linear time, which [List.Header], [List.Len], [List.At] and [List.ListAt] do not.
func (list *List) Contents() Contents {
	if list.edits == nil && list.n == list.base.Len() {
		return list.base
	}
	if flat := list.flat.Load(); flat != nil {
		return *flat
	}
	c := Contents{Header: list.base.Header}
	if c.DType == dtype.Variant {
		c.Lists = collect(list.n, list.ListAt)
	} else {
		c.Items = collect(list.n, list.At)
	}
	list.flat.Store(&c)
	return c
}

func collect[T any](n int, at func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = at(i)
	}
	return items
}

// Len returns the number of items, set or not.
func (list *List) Len() int { return list.n }

// At returns item i of a list of tensors, or nil if it is unset.
func (list *List) At(i int) *Array { return itemAt(list.base.Items, list.edits, i) }

// ListAt returns item i of a list of lists, or nil if it is unset.
func (list *List) ListAt(i int) *List { return itemAt(list.base.Lists, list.edits, i) }

func itemAt[T any](base []*T, e *edits, i int) *T {
	item, edited := e.at(i).(*T)
	if !edited && i < len(base) {
		return base[i]
	}
	return item
}

// Grown returns the list with another header, and made up with unset items if it has fewer than n.
func (list *List) Grown(h Header, n int) *List {
	return &List{base: Contents{h, list.base.Items, list.base.Lists}, n: max(list.n, n), edits: list.edits}
}

// With is [List.Grown] to hold item i, which becomes a *Array or a *List.
func (list *List) With(h Header, i int, item any) *List {
	edited := list.Grown(h, i+1)
	edited.edits = edited.edits.with(i, item)
	return edited
}

// Popped returns the list without its last item.
func (list *List) Popped() *List {
	var unset any = (*Array)(nil) // or growing would bring the item back
	if list.base.DType == dtype.Variant {
		unset = (*List)(nil)
	}
	rest := list.With(list.base.Header, list.n-1, unset)
	rest.n--
	return rest
}

// Len returns the number of items, set or not.
func (c Contents) Len() int { return len(c.Items) + len(c.Lists) }

// PartialShape is what is known of a shape: nothing if it is nil, and all but the sizes that are -1.
type PartialShape []int

// Merge returns what s and other say together, or false if they disagree.
func (s PartialShape) Merge(other PartialShape) (PartialShape, bool) {
	if s == nil {
		return other, true
	}
	if other == nil {
		return s, true
	}
	if !s.agrees(other) {
		return nil, false
	}
	merged := make(PartialShape, len(s))
	for i := range s {
		merged[i] = max(s[i], other[i])
	}
	return merged, true
}

// agrees reports whether two shapes of known rank allow the same one.
func (s PartialShape) agrees(other PartialShape) bool {
	return slices.EqualFunc(s, other, func(a, b int) bool { return a == b || a < 0 || b < 0 })
}

func (s PartialShape) String() string {
	if s == nil {
		return "unknown"
	}
	return strings.ReplaceAll(fmt.Sprint([]int(s)), "-1", "?")
}

// Header returns the header of the argument called name, refusing a nil or zero list.
func (list *List) Header(op fault.Op, name string) Header {
	if list == nil || list.base.Device == nil {
		panic(op.Errorf("%s is nil; want a list, such as ragged.NewList gives", name))
	}
	return list.base.Header
}

// Given is [List.Header] for the whole contents.
func (list *List) Given(op fault.Op, name string) Contents {
	list.Header(op, name)
	return list.Contents()
}

// CheckIndex refuses an index at which the list has no item.
func (list *List) CheckIndex(op fault.Op, i int) {
	if i < 0 || i >= list.n {
		panic(op.Errorf("the index is %d, but %s", i, fault.Range("the list", list.n)))
	}
}

// CheckItem refuses a tensor that the list cannot hold.
func (h Header) CheckItem(op fault.Op, name string, item *Array) {
	if item.On(op, name, h.Device).kind == Bundle || item.DType() != h.DType {
		panic(op.Errorf("%s is %s, but the list holds %v", name, item.Type(), h.DType))
	}
	shape := PartialShape(item.Dims())
	if item.IsNullRun() {
		shape = item.AsEntry().Dims()[1:]
	}
	fits := h.Shape == nil || h.Shape.agrees(shape)
	for axis := 1; fits && axis < len(h.Shape); axis++ {
		fits = shape[axis] >= 0 || h.Shape[axis] < 0 // sequences have no one size
	}
	if !fits {
		panic(op.Errorf("%s has shape %v, which does not fit the list's element shape %v%s", name, slices.Clone(shape), h.Shape, DenseHint(item)))
	}
}
