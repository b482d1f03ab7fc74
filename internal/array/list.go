package array

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// List is an immutable TensorList. A *ragged.List converts to and from a *List.
type List struct{ contents Contents }

// Contents is what a list holds.
type Contents struct {
	Device  device.Backend
	DType   dtype.DType
	Shape   PartialShape
	MaxSize int      // -1 for none
	Items   []*Array // nil where unset
	Lists   []*List  // in place of Items, for dtype Variant
	Sample  *Array   // if not nil, has the type of the items' entries, which DType and Shape do not give for records
}

// NewList wraps contents that nothing will change.
func NewList(contents Contents) *List { return &List{contents} }

// Contents returns what the list holds. The caller must not change its slices.
func (list *List) Contents() Contents { return list.contents }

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
	if len(s) != len(other) {
		return nil, false
	}
	merged := make(PartialShape, len(s))
	for i := range s {
		if s[i] != other[i] && s[i] >= 0 && other[i] >= 0 {
			return nil, false
		}
		merged[i] = max(s[i], other[i])
	}
	return merged, true
}

func (s PartialShape) String() string {
	if s == nil {
		return "unknown"
	}
	return strings.ReplaceAll(fmt.Sprint([]int(s)), "-1", "?")
}

// Given returns the contents of the argument called name, refusing a nil or zero list.
func (list *List) Given(op fault.Op, name string) Contents {
	if list == nil || list.contents.Device == nil {
		panic(op.Errorf("%s is nil; want a list, such as ragged.NewList gives", name))
	}
	return list.contents
}

// CheckItem refuses a tensor that the list cannot hold.
func (c Contents) CheckItem(op fault.Op, name string, item *Array) {
	if item.On(op, name, c.Device).kind == Bundle || item.DType() != c.DType {
		panic(op.Errorf("%s is %s, but the list holds %v", name, item.Type(), c.DType))
	}
	if _, ok := c.Shape.Merge(item.Dims()); !ok {
		panic(op.Errorf("%s has shape %v, which does not fit the list's element shape %v", name, PartialShape(item.Dims()), c.Shape))
	}
}

// Pushed returns the list with one more item. The first push onto a list claims the spare slot after its
// items, which nobody else can see, so that a loop of pushes takes linear time.
func (c Contents) Pushed(item *Array) *List {
	if n := len(c.Items); n < cap(c.Items) {
		grown := c.Items[:n+1]
		if atomic.CompareAndSwapPointer((*unsafe.Pointer)(unsafe.Pointer(&grown[n])), nil, unsafe.Pointer(item)) {
			c.Items = grown
			return NewList(c)
		}
	}
	c.Items = append(slices.Clip(c.Items), item)
	return NewList(c)
}
