package cpu

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// indexMask lets one loop serve both kinds of operand: i&mask is i, or 0 for a single element.
func indexMask[T any](operand []T) int { return (1 - len(operand)) >> 63 }

func arithmeticGo[T dtype.Number | int](fn device.Func, dst, a, b []T) {
	p, q := indexMask(a), indexMask(b)
	switch fn {
	case device.Add:
		for i := range dst {
			dst[i] = a[i&p] + b[i&q]
		}
	case device.Sub:
		for i := range dst {
			dst[i] = a[i&p] - b[i&q]
		}
	case device.Mul:
		for i := range dst {
			dst[i] = a[i&p] * b[i&q]
		}
	case device.Div:
		for i := range dst {
			dst[i] = a[i&p] / b[i&q]
		}
	case device.Rem:
		for i := range dst {
			dst[i] = remainder(a[i&p], b[i&q])
		}
	case device.Max:
		for i := range dst {
			dst[i] = max(a[i&p], b[i&q])
		}
	case device.Min:
		for i := range dst {
			dst[i] = min(a[i&p], b[i&q])
		}
	case device.Second:
		for i := range dst {
			dst[i] = b[i&q]
		}
	}
}

func remainder[T dtype.Number | int](a, b T) T {
	if isFloat[T]() {
		return T(math.Mod(float64(a), float64(b)))
	}
	return a - a/b*b
}

func compare[T dtype.Number](fn device.Func, dst []bool, a, b []T) {
	p, q := indexMask(a), indexMask(b)
	switch fn {
	case device.Less:
		for i := range dst {
			dst[i] = a[i&p] < b[i&q]
		}
	case device.LessEqual:
		for i := range dst {
			dst[i] = a[i&p] <= b[i&q]
		}
	default:
		for i := range dst {
			dst[i] = a[i&p] == b[i&q]
		}
	}
}

var (
	ofOne = [...]func(float64) float64{
		device.Exp: math.Exp, device.Log: math.Log, device.Sqrt: math.Sqrt, device.Sin: math.Sin, device.Cos: math.Cos,
		device.Sinh: math.Sinh, device.Cosh: math.Cosh, device.Tanh: math.Tanh, device.Sigmoid: sigmoid, device.Floor: math.Floor,
	}
	ofTwo = [...]func(float64, float64) float64{device.Pow: math.Pow, device.Atan2: math.Atan2}
)

func sigmoid(v float64) float64 { return 1 / (1 + math.Exp(-v)) }

func transcendentalGo[T dtype.Number](fn device.Func, dst, a, b []T) {
	if f := ofOne[fn]; f != nil {
		for i, v := range a {
			dst[i] = T(f(float64(v)))
		}
		return
	}
	f, p, q := ofTwo[fn], indexMask(a), indexMask(b)
	for i := range dst {
		dst[i] = T(f(float64(a[i&p]), float64(b[i&q])))
	}
}
