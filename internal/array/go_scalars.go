package array

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// IsGoScalar reports whether value is a Go number, bool or string.
func IsGoScalar(value any) bool {
	return value != nil && dtype.Of(reflect.TypeOf(value)) != dtype.Invalid
}

// FromGoScalar returns a column of one element of dtype t, or false if the scalar does not fit it.
// Any number fits a float; only a whole number in range fits an integer.
func FromGoScalar(dev device.Backend, t dtype.DType, value any) (*Array, bool) {
	if v := reflect.ValueOf(value); v.Kind() == reflect.String && t == dtype.String {
		return NewText(device.Iota(dev, 2, 0, v.Len()), device.Upload(dev, []byte(v.String())...)), true
	}
	element, ok := GoNumber(dev, t, value)
	if !ok {
		return nil, false
	}
	return NewLeaf(element), true
}

// GoNumber is [FromGoScalar] for a dtype of numbers or bools, with no column around the element.
func GoNumber(dev device.Backend, t dtype.DType, value any) (device.Buffer, bool) {
	v := reflect.ValueOf(value)
	from := dtype.Of(v.Type())
	if from == dtype.Float16 {
		v = reflect.ValueOf(dtype.Widen(from, uint16(v.Uint())))
	}
	var bits uint64
	switch {
	case from == dtype.Bool && t == from:
		bits = elementBits(v)
	case from.IsNumber() && t.IsFloat():
		bits = dtype.FloatBits(t, asFloat(v))
	case from.IsNumber() && t.IsInteger():
		var fits bool
		if bits, fits = integerBits(t, v); !fits {
			return device.Buffer{}, false
		}
	default:
		return device.Buffer{}, false
	}
	return device.FromBits(dev, t, bits), true
}

func asFloat(v reflect.Value) float64 {
	switch {
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	}
	return v.Float()
}

func integerBits(t dtype.DType, v reflect.Value) (bits uint64, fits bool) {
	if v.CanFloat() {
		switch f := v.Float(); {
		case f != math.Trunc(f) || f < math.MinInt64 || f >= 1<<64:
			return 0, false
		case f < 0:
			v = reflect.ValueOf(int64(f))
		default:
			v = reflect.ValueOf(uint64(f))
		}
	}
	least, greatest := dtype.Limits(t)
	if bits = elementBits(v); v.CanInt() && v.Int() < 0 {
		return bits, v.Int() >= least
	}
	return bits, bits <= greatest
}

// elementBits returns a Go number or bool as it lies in a column of its own dtype.
func elementBits(v reflect.Value) uint64 {
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return dtype.FloatBits(dtype.Of(v.Type()), v.Float())
	case v.Bool():
		return 1
	}
	return 0
}

// sliceBytes views the memory of a Go slice, or an addressable array, whose elements have the layout of t.
func sliceBytes(slice reflect.Value, t dtype.DType) []byte {
	size := slice.Len() * t.Size()
	if slice.Kind() == reflect.Array {
		slice = slice.Addr()
	}
	return unsafe.Slice((*byte)(slice.UnsafePointer()), size)
}
