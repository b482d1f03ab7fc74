package cpu

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// indexMask lets one loop serve both kinds of operand: i&mask is i, or 0 for a single element.
func indexMask[T any](operand []T) int { return (1 - len(operand)) >> 63 }

func (numbers[T]) apply(fn device.Func, dst, a, b device.Buffer) {
	switch {
	case fn.Compares():
		compare(fn, view[bool](dst), view[T](a), view[T](b))
	case fn >= device.Pow:
		transcendental(fn, view[T](dst), view[T](a), view[T](b))
	default:
		combine(fn, view[T](dst), view[T](a), view[T](b))
	}
}

func combine[T dtype.Number](fn device.Func, dst, a, b []T) {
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

func remainder[T dtype.Number](a, b T) T {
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
		device.Exp: exp, device.Log: log, device.Sqrt: math.Sqrt, device.Sin: math.Sin, device.Cos: math.Cos,
		device.Sinh: math.Sinh, device.Cosh: math.Cosh, device.Tanh: math.Tanh, device.Sigmoid: sigmoid, device.Floor: math.Floor,
	}
	ofTwo = [...]func(float64, float64) float64{device.Pow: pow, device.Atan2: atan2, device.TanhSlope: tanhSlope, device.SigmoidSlope: sigmoidSlope}
)

// On amd64, math.Exp overflows a little too soon, and math.Log and math.Pow misread denormals.

func exp(v float64) float64 {
	if v > 709 {
		return math.Exp(v-1) * math.E
	}
	return math.Exp(v)
}

func isDenormal(v float64) bool { return 0 < v && v < 0x1p-1022 }

func log(v float64) float64 {
	if isDenormal(v) {
		return math.Log(v*0x1p54) - 54*math.Ln2
	}
	return math.Log(v)
}

func pow(x, y float64) float64 {
	if isDenormal(x) {
		return math.Pow(x*0x1p54, y) * math.Pow(0x1p-54, y)
	}
	return math.Pow(x, y)
}

// atan2 keeps the sign of y, which package math loses when y/x underflows.
func atan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

func sigmoid(v float64) float64 { return 1 / (1 + exp(-v)) }

func tanhSlope(g, y float64) float64    { return g * ((1 - y) * (1 + y)) } // 1 - y² would cancel near ±1
func sigmoidSlope(g, y float64) float64 { return g * (y * (1 - y)) }

func transcendental[T dtype.Number](fn device.Func, dst, a, b []T) {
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
