package dtype

import (
	"math"
	"reflect"

	"github.com/x448/float16"
)

// Number is a Go type that a dtype's arithmetic runs in.
type Number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// Element is a Go type with the memory layout of a dtype.
type Element interface{ Number | bool | int }

var byKind = [...]DType{
	reflect.Bool: Bool, reflect.String: String,
	reflect.Int: Int64, reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint: Uint64, reflect.Uint8: Uint8, reflect.Uint16: Uint16, reflect.Uint32: Uint32, reflect.Uint64: Uint64,
	reflect.Float32: Float32, reflect.Float64: Float64,
	reflect.UnsafePointer: Invalid,
}

// Go's int is read and written as int64 in place, so this fails to compile on a 32-bit target.
const _ = uint(math.MaxInt - math.MaxInt64)

// Of returns the dtype that holds values of a Go type, or Invalid.
func Of(t reflect.Type) DType {
	if t == reflect.TypeFor[float16.Float16]() {
		return Float16
	}
	return byKind[t.Kind()]
}

// Widen returns the value of the bits of a Float16 or a BFloat16.
func Widen(t DType, bits uint16) float32 {
	if t == Float16 {
		return float16.Frombits(bits).Float32()
	}
	return math.Float32frombits(uint32(bits) << 16)
}

// roundToOdd returns v as a float32 whose last digit is set if any were dropped. Rounding that again to
// 16 bits gives what rounding v would, where the nearest float32 could land on a tie that v is not.
func roundToOdd[T Number](v T) float32 {
	if T(1)/2 == 0 {
		magnitude, scale := uint64(v), float32(1)
		if v < 0 {
			magnitude, scale = -magnitude, -1
		}
		for ; magnitude >= 1<<24; scale *= 256 {
			magnitude = magnitude>>8 | min(magnitude&255, 1)
		}
		return float32(magnitude) * scale
	}
	nearest := float32(v)
	if T(nearest) == v {
		return nearest
	}
	bits := math.Float32bits(nearest)
	if math.Abs(float64(nearest)) > math.Abs(float64(v)) {
		bits--
	}
	return math.Float32frombits(bits | 1)
}

// Narrow returns the bits of the Float16 or BFloat16 nearest to a number, ties to even.
func Narrow[T Number](t DType, number T) uint16 {
	v := roundToOdd(number)
	if t == Float16 {
		return float16.Fromfloat32(v).Bits()
	}
	bits := math.Float32bits(v)
	if math.IsNaN(float64(v)) {
		return uint16(bits>>16) | 0x40 // rounding could carry a NaN into an infinity
	}
	return uint16((bits + 0x7fff + bits>>16&1) >> 16)
}

// Limits returns the least and the greatest value of an integer dtype.
func Limits(t DType) (least int64, greatest uint64) {
	greatest = math.MaxUint64 >> (64 - 8*t.Size())
	if t.IsUnsigned() {
		return 0, greatest
	}
	return -int64(greatest>>1) - 1, greatest >> 1
}

// FloatBits returns the bits of the nearest value to f in a float dtype.
func FloatBits(t DType, f float64) uint64 {
	switch t {
	case Float64:
		return math.Float64bits(f)
	case Float32:
		return uint64(math.Float32bits(float32(f)))
	}
	return uint64(Narrow(t, f))
}
