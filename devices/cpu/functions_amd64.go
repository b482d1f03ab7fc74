package cpu

import (
	"math"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// exponentials is the constants of the assembly, which finds them by name.
type exponentials struct {
	log2e, ln2High, ln2Low float64
	one, two               float64
	least, greatest        float64     // beyond these, eˣ is 0 or infinite
	saturated              float64     // from this on, tanh is 1
	series                 [12]float64 // 1/13!, 1/12!, … 1/2!
}

var exponentialConstants = exponentials{
	log2e: math.Log2E, ln2High: 0x1.62e42feep-1, ln2Low: math.Ln2 - 0x1.62e42feep-1,
	one: 1, two: 2, least: -760, greatest: 720, saturated: 20,
	series: [...]float64{
		1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
		1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2,
	},
}

// vectorFunction fills n elements.
type vectorFunction func(dst, src unsafe.Pointer, n int, constants *exponentials)

func exp32(dst, src unsafe.Pointer, n int, constants *exponentials)
func sqrt32(dst, src unsafe.Pointer, n int, constants *exponentials)
func tanh32(dst, src unsafe.Pointer, n int, constants *exponentials)
func sigmoid32(dst, src unsafe.Pointer, n int, constants *exponentials)
func exp64(dst, src unsafe.Pointer, n int, constants *exponentials)
func sqrt64(dst, src unsafe.Pointer, n int, constants *exponentials)
func tanh64(dst, src unsafe.Pointer, n int, constants *exponentials)
func sigmoid64(dst, src unsafe.Pointer, n int, constants *exponentials)

// vectorFunctions holds the float32 and the float64 version of each.
var vectorFunctions = [len(ofOne)][2]vectorFunction{
	device.Exp: {exp32, exp64}, device.Sqrt: {sqrt32, sqrt64}, device.Tanh: {tanh32, tanh64}, device.Sigmoid: {sigmoid32, sigmoid64},
}

func transcendental[T dtype.Number](fn device.Func, dst, a, b []T) {
	if vector := vectorFunctions[fn][sizeOf[T]()/8]; vectorized() && vector != nil {
		vector(address(dst), address(a), len(dst), &exponentialConstants)
	} else {
		transcendentalGo(fn, dst, a, b)
	}
}
