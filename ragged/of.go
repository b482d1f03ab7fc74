package ragged

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Of copies a Go value into a tensor.
//
// Nested slices become levels, arrays dense axes, structs and maps with string keys records, and int
// becomes int64. A nil pointer or nil any is null; a nil slice is empty. The values of an []any must
// have one type. A gonum matrix or vector becomes a dense tensor or, inside another value, a sequence of its
// rows. A lone number becomes a scalar.
func Of(v any) *Tensor { return (*Tensor)(valueOf("Of", "v", v)) }

// Dense copies a flat Go slice, in row-major order, into a tensor of the given shape.
// Without a shape it has one axis. Given a dense tensor, it returns the same elements in the new shape.
func Dense(values any, shape ...int) *Tensor {
	const op fault.Op = "Dense"
	a := valueOf(op, "values", values).WithItems(op, "values")
	if a.Levels() > 0 {
		panic(op.Errorf("values must be flat, got %s; for nested slices use ragged.Of", a.Type()))
	}
	elements := a.Flat()
	if len(shape) == 0 {
		return (*Tensor)(elements)
	}
	if slices.Min(shape) < 0 {
		panic(op.Errorf("the shape %s has a negative size", fault.Ints(shape)))
	}
	size := 1
	for _, axis := range shape {
		size = device.Product(size, axis)
	}
	if size != elements.Len() {
		panic(op.Errorf("the shape %s holds %s, but values has %d", fault.Ints(shape), fault.Count(size, "element"), elements.Len()))
	}
	return (*Tensor)(array.NewDense(elements, shape))
}

func currentDevice() device.Backend { return devices.Current().(device.Backend) }

// valueOf returns the tensor that v is, wherever it lives, or a copy of a Go value on the current device.
func valueOf(op fault.Op, name string, v any) *array.Array {
	if x, ok := v.(*Tensor); ok {
		return (*array.Array)(x).Given(op, name)
	}
	return valueOn(op, name, currentDevice(), v)
}

// valueOn is valueOf for an argument that must be on dev.
func valueOn(op fault.Op, name string, dev device.Backend, v any) *array.Array {
	if x, ok := v.(*Tensor); ok {
		return (*array.Array)(x).On(op, name, dev)
	}
	return array.FromGo(op, name, dev, v)
}
