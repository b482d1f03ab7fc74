package cpu

import (
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// randomRuns plans runs over sources of the given numbers of rows, and lists the rows that it takes.
func randomRuns(t trial, sizes []int) (runs device.Runs, rows []int) {
	single, sparse, shift := t.IntN(2) == 0, t.IntN(3) == 0, t.IntN(3)-1
	starts, bounds := []int{}, []int{0}
	for range t.size() {
		k := t.IntN(len(sizes))
		start, length := t.IntN(sizes[k]+1), 1
		if !single {
			length = min(t.size(), t.IntN(sizes[k]-start+1))
			if sparse {
				length = min(length, 9*max(t.IntN(20)-18, 0))
			}
		} else if start == sizes[k] {
			continue
		}
		for _, size := range sizes[:k] {
			start += size
		}
		starts, bounds = append(starts, start-shift), append(bounds, last(bounds)+length)
		for i := range length {
			rows = append(rows, start+i)
		}
	}
	runs = device.Runs{Starts: place(t, starts), Shift: shift, Total: len(rows)}
	if !single {
		runs.Bounds = place(t, bounds)
	}
	return runs, rows
}

func checkMove[T dtype.Number](t trial) {
	var (
		width   = t.width()
		sizes   []int
		joined  []T
		sources []device.Buffer
	)
	for range []int{1, 1, 2, 2, 5}[t.IntN(5)] {
		size := t.size()
		values := numbersOf[T](t, size*width)
		sizes, joined, sources = append(sizes, size), append(joined, values...), append(sources, place(t, values))
	}
	runs, rows := randomRuns(t, sizes)
	var want []T
	for _, row := range rows {
		want = append(want, joined[row*width:][:width]...)
	}
	expect(t, want, func(dst device.Buffer) { Device.Move(dst, sources, runs, width) })
	expect(t, joined, func(dst device.Buffer) { Device.Join(dst, sources) })
}

func TestMoveAndJoin(t *testing.T) {
	onEveryPath(t, func(t trial) {
		checkMove[uint8](t)
		checkMove[int16](t)
		checkMove[float32](t)
		checkMove[float64](t)
	})
}

func TestDescend(t *testing.T) {
	onEveryPath(t, func(t trial) {
		var sizes []int
		var levels []device.Buffer
		joined := []int{0}
		for range t.IntN(3) + 1 {
			offsets, base := t.offsets(), last(joined)
			sizes, levels = append(sizes, len(offsets)-1), append(levels, place(t, offsets))
			for _, end := range offsets[1:] {
				joined = append(joined, base+end)
			}
		}
		runs, sequences := randomRuns(t, sizes)
		var want []int
		for _, s := range sequences {
			for row := joined[s]; row < joined[s+1]; row++ {
				want = append(want, row)
			}
		}
		if got := device.Download[int](runs.Descend(levels...).Indices()); !slices.Equal(got, want) {
			t.Fatalf("got rows %v, want %v", got, want)
		}
	})
}

func checkPad[T dtype.Number](t trial) {
	offsets, width, length := t.offsets(), t.width(), t.IntN(40)
	values, fill := numbersOf[T](t, last(offsets)*width), numbersOf[T](t, width)
	if t.IntN(4) > 0 {
		repeat(fill, fill[:1])
	}
	var want []T
	for s, start := range offsets[:len(offsets)-1] {
		for row := start; row < start+length; row++ {
			if row < offsets[s+1] {
				want = append(want, values[row*width:][:width]...)
			} else {
				want = append(want, fill...)
			}
		}
	}
	expect(t, want, func(dst device.Buffer) { Device.Pad(dst, place(t, values), place(t, offsets), place(t, fill)) })
}

func TestPad(t *testing.T) {
	onEveryPath(t, func(t trial) {
		checkPad[int16](t)
		checkPad[float64](t)
	})
}

func TestMoveGivesTheLastElementFromOutside(t *testing.T) {
	onEveryPath(t, func(t trial) {
		values := numbersOf[float32](t, t.size()+1)
		n := len(values)
		plan := device.Runs{Starts: place(t, []int{0, 1, n, n + 1, -5}), Shift: -1, Total: 5}
		expect(t, []float32{values[n-1], values[0], values[n-1], values[n-1], values[n-1]}, func(dst device.Buffer) {
			Device.Move(dst, []device.Buffer{place(t, values)}, plan, 1)
		})
	})
}

func checkWindows[T dtype.Number](t trial) {
	offsets, width, start, size := t.offsets(), min(t.width(), 17), t.IntN(13)-8, t.IntN(7)+1
	values, fill := numbersOf[T](t, last(offsets)*width), numbersOf[T](t, width)
	var want []T
	for s, end := range offsets[1:] {
		for i := offsets[s]; i < end; i++ {
			for row := i + start; row < i+start+size; row++ {
				if offsets[s] <= row && row < end {
					want = append(want, values[row*width:][:width]...)
				} else {
					want = append(want, fill...)
				}
			}
		}
	}
	expect(t, want, func(dst device.Buffer) {
		Device.Windows(dst, place(t, values), place(t, offsets), place(t, fill), start)
	})
}

func TestWindows(t *testing.T) {
	onEveryPath(t, func(t trial) {
		checkWindows[int16](t)
		checkWindows[float64](t)
	})
}
