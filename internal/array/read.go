package array

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// IsNull reports whether entry i is null. Like Span and Element, it fetches only what it returns.
func (a *Array) IsNull(i int) bool { return a.valid.Present() && !device.Get[bool](a.valid, i) }

// Span returns the entries of Child that entry i of an Axis, a Level or a Text holds.
func (a *Array) Span(i int) (lo, hi int) {
	if a.kind == Axis {
		return i * a.size, (i + 1) * a.size
	}
	return a.data.Int(i), a.data.Int(i + 1)
}

// Element returns entry i of a Leaf or a Text as a Go value. The 16-bit floats come as float32.
func (a *Array) Element(i int) any {
	if a.kind == Text {
		return string(device.Download[byte](a.child.data.Slice(a.Span(i))))
	}
	switch a.data.DType() { // the usual ones, without a slice
	case dtype.Float32:
		return device.Get[float32](a.data, i)
	case dtype.Float64:
		return device.Get[float64](a.data, i)
	case dtype.Int64:
		return device.Get[int64](a.data, i)
	}
	return download(a.data.Slice(i, i+1)).at(0)
}

// Values returns a Leaf or a Text as a new Go slice.
func (a *Array) Values() any { return a.column().slice() }

// column is a Leaf or a Text in Go's memory.
type column interface {
	slice() any
	at(i int) any
	boxed() []any
	// same compares entry i with entry j of a column of the same dtype; NaN is the same as NaN.
	same(i int, other column, j int) bool
}

type columnOf[T comparable] []T

func (c columnOf[T]) slice() any   { return []T(c) }
func (c columnOf[T]) at(i int) any { return c[i] }
func (c columnOf[T]) boxed() []any { return boxed(c) }

func (c columnOf[T]) same(i int, other column, j int) bool {
	isNaN := func(v T) bool { return v != v } //nolint:gocritic // only NaN differs from itself
	v, w := c[i], other.(columnOf[T])[j]
	return v == w || isNaN(v) && isNaN(w)
}

func (a *Array) column() column {
	if a.kind == Leaf {
		return download(a.data)
	}
	text, offsets := string(device.Download[byte](a.child.data)), device.Download[int](a.data)
	values := make(columnOf[string], a.n)
	for i := range values {
		values[i] = text[offsets[i]:offsets[i+1]]
	}
	return values
}

func download(b device.Buffer) column {
	switch b.DType() {
	case dtype.Bool:
		return columnOf[bool](device.Export[bool](b))
	case dtype.Int8:
		return columnOf[int8](device.Export[int8](b))
	case dtype.Int16:
		return columnOf[int16](device.Export[int16](b))
	case dtype.Int32:
		return columnOf[int32](device.Export[int32](b))
	case dtype.Int64:
		return columnOf[int64](device.Export[int64](b))
	case dtype.Uint8:
		return columnOf[uint8](device.Export[uint8](b))
	case dtype.Uint16:
		return columnOf[uint16](device.Export[uint16](b))
	case dtype.Uint32:
		return columnOf[uint32](device.Export[uint32](b))
	case dtype.Uint64:
		return columnOf[uint64](device.Export[uint64](b))
	case dtype.Float64:
		return columnOf[float64](device.Export[float64](b))
	}
	return columnOf[float32](device.Export[float32](device.Cast(b, dtype.Float32)))
}

// Bytes returns the size of a's buffers.
func (a *Array) Bytes() int {
	size := a.data.Size() + a.valid.Size()
	if a.child != nil {
		size += a.child.Bytes()
	}
	for _, field := range a.Fields() {
		size += field.Bytes()
	}
	return size
}
