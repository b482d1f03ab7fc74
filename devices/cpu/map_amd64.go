package cpu

import (
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// vectorMap fills n elements. A step is a vector's size, or 0 for an operand of one element.
// Given offsets, it fills n sequences instead, and b has one element for each.
type vectorMap func(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)

func addFloat32(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func subFloat32(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func mulFloat32(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func divFloat32(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func maxFloat32(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func minFloat32(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func addFloat64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func subFloat64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func mulFloat64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func divFloat64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func maxFloat64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func minFloat64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func addInt64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func subInt64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func mulInt64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func second32(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)
func second64(dst, a, b, offsets unsafe.Pointer, n, aStep, bStep int)

var (
	float32Maps = [device.Second + 1]vectorMap{
		device.Add: addFloat32, device.Sub: subFloat32, device.Mul: mulFloat32, device.Div: divFloat32,
		device.Max: maxFloat32, device.Min: minFloat32, device.Second: second32,
	}
	float64Maps = [device.Second + 1]vectorMap{
		device.Add: addFloat64, device.Sub: subFloat64, device.Mul: mulFloat64, device.Div: divFloat64,
		device.Max: maxFloat64, device.Min: minFloat64, device.Second: second64,
	}
	int64Maps = [device.Second + 1]vectorMap{device.Add: addInt64, device.Sub: subInt64, device.Mul: mulInt64, device.Second: second64}
)

// vectorMapOf returns the assembly for a function, or nil.
func vectorMapOf[T dtype.Number | int](fn device.Func) vectorMap {
	switch size := sizeOf[T](); {
	case !vectorized() || fn > device.Second:
	case isFloat[T]() && size == 4:
		return float32Maps[fn]
	case isFloat[T]():
		return float64Maps[fn]
	case size == 8:
		return int64Maps[fn]
	}
	return nil
}

// arithmetic sets dst[i] = fn(a[i], b[i]), where a or b may be a single element.
func arithmetic[T dtype.Number | int](fn device.Func, dst, a, b []T) {
	vector := vectorMapOf[T](fn)
	if vector == nil || len(dst) == 0 {
		arithmeticGo(fn, dst, a, b)
		return
	}
	vector(address(dst), address(a), address(b), nil, len(dst), cacheLine&indexMask(a), cacheLine&indexMask(b))
}

// spreadScalars is spread for rows of one element, and reports whether it could do it.
func spreadScalars[T dtype.Number](fn device.Func, dst, a, b []T, offsets []int) bool {
	vector := vectorMapOf[T](fn)
	if vector != nil && len(dst) > 0 {
		vector(address(dst), address(a), address(b), address(offsets), len(b), cacheLine, 0)
	}
	return vector != nil
}
