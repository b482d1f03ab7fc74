package cpu

import (
	"maps"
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
	sums, greatest, running := make([]T, n), make([]T, n), make([]T, len(values))
	for s, start := range offsets[:len(offsets)-1] {
		for i := start * width; i < offsets[s+1]*width; i++ {
			at := s*width + i%width
			sums[at], greatest[at] = sums[at]+values[i], max(greatest[at], values[i])
			running[i] = sums[at]
		}
	}
	src, bounds := place(t, values), place(t, offsets)
	expect(t, sums, func(dst device.Buffer) { Device.Reduce(device.Sum, dst, src, bounds) })
	expect(t, greatest, func(dst device.Buffer) { Device.Reduce(device.Greatest, dst, src, bounds) })
	expect(t, running, func(dst device.Buffer) { Device.Accumulate(dst, src, bounds, width) })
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
	[]func(trial){checkSpread[T], checkFolds[T], checkScatterAdd[T]}[t.IntN(3)](t)
}

func TestArithmetic(t *testing.T) {
	onEveryPath(t, checkArithmetic[float32])
	onEveryPath(t, checkArithmetic[float64])
	onEveryPath(t, checkArithmetic[int64])
	onEveryPath(t, checkArithmetic[uint8])
}

func TestMatMul(t *testing.T) {
	onEveryPath(t, func(t trial) {
		s := device.MatMulShape{M: t.IntN(20), K: t.IntN(20), N: t.IntN(80), TransposeA: t.IntN(2) == 0, TransposeB: t.IntN(2) == 0}
		a, b, want := numbersOf[float32](t, s.M*s.K), numbersOf[float32](t, s.K*s.N), make([]float32, s.M*s.N)
		at := func(values []float32, row, column, rows, columns int, transposed bool) float32 {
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
	})
}
