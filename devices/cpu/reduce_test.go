package cpu

import (
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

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

func checkSumRows[T dtype.Number](t trial) {
	offsets, width := t.offsets(), t.width()
	table, rows, want := numbersOf[T](t, 100*width), numbersOf[int](t, last(offsets)), make([]T, (len(offsets)-1)*width)
	for i := range want {
		for _, row := range rows[offsets[i/width]:offsets[i/width+1]] {
			want[i] += table[row*width+i%width]
		}
	}
	expect(t, want, func(dst device.Buffer) {
		Device.SumRows(dst, place(t, table), place(t, rows), place(t, offsets), width)
	})
}

func checkScatterAdd[T dtype.Number](t trial) {
	width, rows := t.width(), t.size()+1
	indices, base := make([]int, t.size()), device.Buffer{}
	switch t.IntN(4) {
	case 0: // a few updates of a large table
		rows, indices = rows+200, make([]int, t.IntN(12))
	case 1: // several blocks and chunks
		width, rows, indices = 1, rows+700, make([]int, t.IntN(1500))
	}
	want := make([]T, rows*width)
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

func checkReductions[T dtype.Number](t trial) {
	[]func(trial){checkFolds[T], checkExtremes[T], checkScatterAdd[T], checkSumRows[T]}[t.IntN(4)](t)
}

func TestReductions(t *testing.T) {
	onEveryPath(t, checkReductions[float32])
	onEveryPath(t, checkReductions[float64])
	onEveryPath(t, checkReductions[int64])
	onEveryPath(t, checkReductions[int32])
	onEveryPath(t, checkReductions[uint8])
}
