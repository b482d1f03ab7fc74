package array

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// The methods in this file check the argument called name of a user's call, and return what they checked.

// Given refuses a nil or zero tensor.
func (a *Array) Given(op fault.Op, name string) *Array {
	if a == nil || a.kind == 0 {
		panic(op.Errorf("%s is nil; want a tensor, such as ragged.Of gives", name))
	}
	return a
}

// WithItems refuses a value that has no items.
func (a *Array) WithItems(op fault.Op, name string) *Array {
	switch {
	case a.Given(op, name).kind == Bundle:
		panic(op.Errorf("%s is a bundle, which has no items; take one of its tensors with Field", name))
	case a.scalar:
		panic(op.Errorf("%s is the scalar %v, which has no items", name, a))
	}
	return a
}

// The values of a level argument that name no level, which package ops exports.
const (
	Whole = -1<<62 + iota
	Columns
)

// Level returns the number of an existing level, where -1 is the innermost.
func (a *Array) Level(op fault.Op, name string, level int) int {
	levels := a.WithItems(op, name).Levels()
	switch {
	case level == Whole || level == Columns:
		panic(op.Errorf("the level is %s, but this call needs one of the levels of %s: 0 for the outermost, or -1 for the innermost",
			map[int]string{Whole: "ops.Whole", Columns: "ops.Columns"}[level], name))
	case levels == 0 && a.DType() == dtype.Record:
		panic(op.Errorf("%s has no levels: it is %s; take a field that has with Field", name, a.Type()))
	case levels == 0:
		panic(op.Errorf("%s has no levels: it is %s; group its rows into sequences with ragged.FromLengths", name, a.Type()))
	case level == -1:
		return levels - 1
	case level < 0 || level >= levels:
		panic(op.Errorf("there is no level %d: %s has %s; want 0 to %d, or -1 for the innermost",
			level, name, fault.Count(levels, "level"), levels-1))
	}
	return level
}

// On refuses a value on another device than the call's other arguments.
func (a *Array) On(op fault.Op, name string, dev device.Backend) *Array {
	if a.Given(op, name).Device() != dev {
		panic(op.Errorf("%s is on %v, but the call runs on %v; move it with To(%q)", name, a.Device(), dev, dev.Name()))
	}
	return a
}

// Like refuses items of another type or device than those of the argument called otherName.
func (a *Array) Like(op fault.Op, name string, other *Array, otherName string) *Array {
	if SameType(a.WithItems(op, name).On(op, name, other.Device()), other) {
		return a
	}
	cause := "their fields differ"
	switch {
	case a.Levels() != other.Levels():
		cause = "their numbers of levels differ" + cmp.Or(DenseHint(a), DenseHint(other))
	case a.DType() != other.DType():
		cause = "their dtypes differ, and nothing is promoted: convert one with ops.Cast"
	case !slices.Equal(a.Dims()[1:], other.Dims()[1:]):
		cause = "their rows differ in shape"
	case OnlyOrderDiffers(a, other):
		cause = "their fields come in different orders"
	}
	panic(op.Errorf("%s is %s, but %s is %s; %s", name, a.Type(), otherName, other.Type(), cause))
}

// Vector returns the values of a tensor of one axis without nulls, whose dtype accept allows.
func (a *Array) Vector(op fault.Op, name, want string, accept func(dtype.DType) bool) device.Buffer {
	if a.kind != Leaf || a.scalar || a.n > 0 && !accept(a.data.DType()) {
		panic(op.Errorf("%s must be a slice or a one-axis tensor of %s, got %s", name, want, a.Type()))
	}
	a.RefuseNulls(op, name)
	return a.data
}

// Integers returns a tensor of one axis of integers as Int64.
func (a *Array) Integers(op fault.Op, name string) device.Buffer {
	values := a.Vector(op, name, "integers", dtype.DType.IsInteger)
	return AsInt64(op, values, func(i int) string { return fmt.Sprintf("%s[%d]", name, i) })
}

// AsInt64 converts integers, refusing one that is too large. Name says what messages call each.
func AsInt64(op fault.Op, values device.Buffer, name func(i int) string) device.Buffer {
	signed := device.Cast(values, dtype.Int64)
	if values.DType() != dtype.Uint64 {
		return signed
	}
	if least, _ := device.Extent(signed, device.Buffer{}); least < 0 {
		i := slices.IndexFunc(device.Download[int](signed), func(v int) bool { return v < 0 })
		panic(op.Errorf("%s is %d, which int64 cannot hold", name(i), device.Get[uint64](values, i)))
	}
	return signed
}

// DenseHint ends a message about a value that has levels where it may have been meant to have axes.
func DenseHint(a *Array) string {
	if a.Levels() == 0 || a.n == 0 {
		return ""
	}
	for ; a.kind == Level; a = a.child {
		if shortest, longest := device.LengthRange(a.data); shortest != longest {
			return ""
		}
	}
	return "; nested slices make sequences even if all have one length: for a matrix, use ragged.Dense(values, rows, columns)"
}
