package cpu

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func randomFunc[T dtype.Number](t trial) (device.Func, func(a, b T) T) {
	definitions := map[device.Func]func(a, b T) T{
		device.Add: func(a, b T) T { return a + b }, device.Sub: func(a, b T) T { return a - b },
		device.Mul: func(a, b T) T { return a * b }, device.Second: func(_, b T) T { return b },
		device.Max: func(a, b T) T { return max(a, b) }, device.Min: func(a, b T) T { return min(a, b) },
	}
	if isFloat[T]() {
		definitions[device.Div] = func(a, b T) T { return a / b }
	}
	fn := slices.Sorted(maps.Keys(definitions))[t.IntN(len(definitions))]
	return fn, definitions[fn]
}

func checkMap[T dtype.Number](t trial) {
	fn, definition := randomFunc[T](t)
	width := t.width()
	n := width * (t.size() + 1)
	a, b := awkward(t, numbersOf[T](t, n)), awkward(t, numbersOf[T](t, []int{1, width, n}[t.IntN(3)]))
	if t.IntN(2) == 0 {
		a, b = b, a
	}
	expect(t, cycling(a, b, definition), func(dst device.Buffer) { Device.Map(fn, dst, place(t, a), place(t, b)) })

	relation := device.Less + device.Func(t.IntN(3))
	holds := cycling(a, b, func(a, b T) uint8 {
		return oneIf(map[device.Func]bool{device.Less: a < b, device.LessEqual: a <= b, device.Equal: a == b}[relation])
	})
	expect(t, holds, func(dst device.Buffer) { Device.Map(relation, dst, place(t, a), place(t, b)) })
}

func cycling[T, R dtype.Number](a, b []T, f func(a, b T) R) []R {
	results := make([]R, max(len(a), len(b)))
	for i := range results {
		results[i] = f(a[i%len(a)], b[i%len(b)])
	}
	return results
}

func oneIf(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// checkDivision works in place, where what a kernel leaves to its twin must not have been overwritten.
func checkDivision[T dtype.Number](t trial) {
	n := t.size() + 1
	a, b := awkward(t, numbersOf[T](t, n)), awkward(t, numbersOf[T](t, []int{1, n}[t.IntN(2)]))
	for i := range b {
		if b[i] == 0 && !isFloat[T]() {
			b[i]--
		}
	}
	for fn, definition := range map[device.Func]func(a, b T) T{device.Div: func(a, b T) T { return a / b }, device.Rem: remainder[T]} {
		expect(t, cycling(a, b, definition), func(dst device.Buffer) {
			copy(view[T](dst), a)
			Device.Map(fn, dst, dst, place(t, b))
		})
	}
}

func checkSelect[T dtype.Number](t trial) {
	n := t.size()
	mask, want := make([]bool, n), make([]T, n)
	yes, no := awkward(t, numbersOf[T](t, []int{1, n}[t.IntN(2)])), numbersOf[T](t, []int{1, n}[t.IntN(2)])
	for i := range mask {
		if mask[i], want[i] = t.IntN(2) == 0, no[i%len(no)]; mask[i] {
			want[i] = yes[i%len(yes)]
		}
	}
	expect(t, want, func(dst device.Buffer) { Device.Select(dst, place(t, mask), place(t, yes), place(t, no)) })
}

func checkCasts[From dtype.Number](t trial) {
	values := awkward(t, numbersOf[From](t, t.size()))
	truths := place(t, make([]bool, len(values)))
	Device.Cast(truths, place(t, values))
	for i, truth := range view[uint8](truths) {
		if truth != oneIf(values[i] != 0) {
			t.Fatalf("%v is cast to the bool %d", values[i], truth)
		}
	}
	checkCast[float32](t, values)
	checkCast[float64](t, values)
	checkCast[int32](t, values)
	checkCast[int64](t, values)
}

func checkCast[To, From dtype.Number](t trial, values []From) {
	if !isFloat[To]() {
		limit, all := math.Ldexp(1, 8*sizeOf[To]()-1), values
		values = slices.DeleteFunc(slices.Clone(all), func(v From) bool { return math.IsNaN(float64(v)) || float64(v) < -limit || float64(v) >= limit })
		if len(values) < len(all) && (host{}).TryCast(place(t, make([]To, len(all))), place(t, all)) {
			t.Fatalf("all of %v are said to fit %v", all, dtypeOf[To]())
		}
	}
	want := make([]To, len(values))
	convert(want, values)
	expect(t, want, func(dst device.Buffer) { Device.Cast(dst, place(t, values)) })
}

func checkSpread[T dtype.Number](t trial) {
	fn, definition := randomFunc[T](t)
	offsets, width := t.offsets(), t.width()
	a, b := numbersOf[T](t, last(offsets)*width), numbersOf[T](t, (len(offsets)-1)*width)
	want := make([]T, len(a))
	for s, start := range offsets[:len(offsets)-1] {
		for i := start * width; i < offsets[s+1]*width; i++ {
			want[i] = definition(a[i], b[s*width+i%width])
		}
	}
	expect(t, want, func(dst device.Buffer) { Device.Spread(fn, dst, place(t, a), place(t, b), place(t, offsets)) })
}

func checkArithmetic[T dtype.Number](t trial) {
	checkMap[T](t)
	[]func(trial){checkDivision[T], checkSelect[T], checkCasts[T], checkSpread[T]}[t.IntN(4)](t)
}

func TestArithmetic(t *testing.T) {
	onEveryPath(t, checkArithmetic[float32])
	onEveryPath(t, checkArithmetic[float64])
	onEveryPath(t, checkArithmetic[int64])
	onEveryPath(t, checkArithmetic[int32])
	onEveryPath(t, checkArithmetic[uint8])
}
