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
	want := make([]T, n)
	for i := range want {
		want[i] = definition(a[i%len(a)], b[i%len(b)])
	}
	expect(t, want, func(dst device.Buffer) { Device.Map(fn, dst, place(t, a), place(t, b)) })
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

func checkFolds[T dtype.Number](t trial) {
	offsets, width := t.offsets(), t.width()
	values, n := numbersOf[T](t, last(offsets)*width), (len(offsets)-1)*width
	sums, running := make([]T, n), make([]T, len(values))
	for s, start := range offsets[:len(offsets)-1] {
		for i := start * width; i < offsets[s+1]*width; i++ {
			at := s*width + i%width
			sums[at] += values[i]
			running[i] = sums[at]
		}
	}
	src, bounds := place(t, values), place(t, offsets)
	expect(t, sums, func(dst device.Buffer) { Device.Reduce(device.Sum, dst, src, bounds) })
	if isFloat[T]() {
		for i := range sums {
			sums[i] = T(float64(sums[i]) / float64(max(offsets[i/width+1]-offsets[i/width], 1)))
		}
		expect(t, sums, func(dst device.Buffer) { Device.Reduce(device.Mean, dst, src, bounds) })
	}
	expect(t, running, func(dst device.Buffer) { Device.Accumulate(dst, src, bounds, width) })
}

func checkExtremes[T dtype.Number](t trial) {
	offsets, width := t.offsets(), t.width()
	values, n := numbersOf[T](t, last(offsets)*width), (len(offsets)-1)*width
	awkward(t, values[:len(values)/2])
	least, greatest := make([]T, n), make([]T, n)
	for s, start := range offsets[:len(offsets)-1] {
		for i := start * width; i < offsets[s+1]*width; i++ {
			at := s*width + i%width
			if i < (start+1)*width {
				least[at], greatest[at] = values[i], values[i]
			}
			least[at], greatest[at] = min(least[at], values[i]), max(greatest[at], values[i])
		}
	}
	src, bounds := place(t, values), place(t, offsets)
	expect(t, least, func(dst device.Buffer) { Device.Reduce(device.Least, dst, src, bounds) })
	expect(t, greatest, func(dst device.Buffer) { Device.Reduce(device.Greatest, dst, src, bounds) })
}

func checkScatterAdd[T dtype.Number](t trial) {
	width, rows := t.width(), t.size()+1
	indices, want, base := make([]int, t.size()), make([]T, rows*width), device.Buffer{}
	if t.IntN(2) == 0 {
		want = numbersOf[T](t, len(want))
		base = place(t, want)
	}
	updates := numbersOf[T](t, len(indices)*width)
	for i := range indices {
		indices[i] = t.IntN(rows)
		for c := range width {
			want[indices[i]*width+c] += updates[i*width+c]
		}
	}
	expect(t, want, func(dst device.Buffer) { Device.ScatterAdd(dst, base, place(t, indices), place(t, updates), width) })
}

func checkArithmetic[T dtype.Number](t trial) {
	checkMap[T](t)
	[]func(trial){checkSpread[T], checkFolds[T], checkExtremes[T], checkScatterAdd[T]}[t.IntN(4)](t)
}

func TestArithmetic(t *testing.T) {
	onEveryPath(t, checkArithmetic[float32])
	onEveryPath(t, checkArithmetic[float64])
	onEveryPath(t, checkArithmetic[int64])
	onEveryPath(t, checkArithmetic[uint8])
}

func checkMatMul[T float32 | float64](t trial) {
	s := device.MatMulShape{M: t.IntN(20), K: t.size(), N: t.IntN(80), TransposeA: t.IntN(2) == 0, TransposeB: t.IntN(2) == 0}
	a, b, want := numbersOf[T](t, s.M*s.K), numbersOf[T](t, s.K*s.N), make([]T, s.M*s.N)
	if len(b) > 0 {
		b[t.IntN(len(b))] = T(math.Inf(1)) // times a zero in a, this makes NaN
	}
	at := func(values []T, row, column, rows, columns int, transposed bool) T {
		if transposed {
			return values[column*rows+row]
		}
		return values[row*columns+column]
	}
	for i := range want {
		for k := range s.K {
			want[i] += at(a, i/s.N, k, s.M, s.K, s.TransposeA) * at(b, k, i%s.N, s.K, s.N, s.TransposeB)
		}
	}
	expect(t, want, func(dst device.Buffer) { Device.MatMul(dst, place(t, a), place(t, b), s) })
}

func TestMatMul(t *testing.T) {
	onEveryPath(t, checkMatMul[float32])
	onEveryPath(t, checkMatMul[float64])
}

func checkExponentials[T float32 | float64](t trial, tolerance, tiny float64) {
	values := awkward(t, make([]T, t.size()))
	for i := range values {
		if values[i] == 0 && t.IntN(9) > 0 {
			values[i] = T(t.NormFloat64() * []float64{1e-20, 1e-3, 1, 10, 400}[t.IntN(5)])
		}
	}
	for _, fn := range []device.Func{device.Exp, device.Sqrt, device.Tanh, device.Sigmoid} {
		dst := place(t, values)
		Device.Map(fn, dst, place(t, values), device.Buffer{})
		for i, result := range view[T](dst) {
			got, want := float64(result), float64(T(ofOne[fn](float64(values[i]))))
			near := got == want || math.Abs(got-want) <= tolerance*math.Abs(want)+tiny
			if math.IsNaN(got) != math.IsNaN(want) || !math.IsNaN(got) && (!near || math.Signbit(got) != math.Signbit(want)) {
				t.Fatalf("function %d of %v is %v, want %v", fn, values[i], got, want)
			}
		}
	}
}

func TestExponentials(t *testing.T) {
	onEveryPath(t, func(t trial) {
		checkExponentials[float32](t, 0x1p-23, math.SmallestNonzeroFloat32)
		checkExponentials[float64](t, 0x1p-50, math.SmallestNonzeroFloat64)
	})
}
