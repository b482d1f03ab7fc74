package cpu

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func positions(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func TestScanAndExtent(t *testing.T) {
	onEveryPath(t, func(t trial) {
		lengths, offsets := numbersOf[int](t, t.size()+1), []int{0}
		for _, length := range lengths {
			offsets = append(offsets, last(offsets)+length)
		}
		expect(t, offsets, func(dst device.Buffer) { Device.Scan(dst, place(t, lengths)) })
		want := [2]int{slices.Min(lengths), slices.Max(lengths)}
		if least, greatest := device.LengthRange(place(t, offsets)); [2]int{least, greatest} != want {
			t.Fatalf("lengths range from %d to %d, want %v", least, greatest, want)
		}
		if least, greatest := Device.Extent(place(t, lengths), device.Buffer{}); [2]int{least, greatest} != want {
			t.Fatalf("values range from %d to %d, want %v", least, greatest, want)
		}
	})
}

func TestSortIsStable(t *testing.T) {
	onEveryPath(t, func(t trial) {
		keys, scale := numbersOf[int](t, t.size()+1), 1<<t.IntN(57)
		for i := range keys {
			keys[i] = (keys[i]-50)*scale + t.IntN(2)
		}
		want := positions(len(keys))
		slices.SortStableFunc(want, func(i, j int) int { return cmp.Compare(keys[i], keys[j]) })
		expect(t, want, func(dst device.Buffer) { Device.Sort(dst, place(t, keys), slices.Min(keys), slices.Max(keys)) })
	})
}

func checkSortSequences[T dtype.Number](t trial) {
	offsets, descending := t.offsets(), t.IntN(2) == 0
	keys := numbersOf[T](t, last(offsets))
	for i := range keys {
		keys[i] -= 50
	}
	awkward(t, keys)
	want := positions(len(keys))
	for s, start := range offsets[:len(offsets)-1] {
		slices.SortStableFunc(want[start:offsets[s+1]], func(i, j int) int {
			if descending {
				i, j = j, i
			}
			if math.IsNaN(float64(keys[i])) || math.IsNaN(float64(keys[j])) {
				i, j = j, i // cmp puts NaN first
			}
			return cmp.Compare(keys[i], keys[j])
		})
	}
	expect(t, want, func(dst device.Buffer) { Device.SortSequences(dst, place(t, keys), place(t, offsets), descending) })
}

func TestSortSequences(t *testing.T) {
	onEveryPath(t, func(t trial) {
		[]func(trial){checkSortSequences[float32], checkSortSequences[float64], checkSortSequences[int8], checkSortSequences[uint64]}[t.IntN(4)](t)
	})
}

func TestPartitionAndInvert(t *testing.T) {
	onEveryPath(t, func(t trial) {
		mask := make([]bool, t.size())
		var yes, no []int
		for i := range mask {
			if mask[i] = t.IntN(3) == 0; mask[i] {
				yes = append(yes, i)
			} else {
				no = append(no, i)
			}
		}
		order := slices.Concat(yes, no)
		expect(t, order, func(dst device.Buffer) {
			if trues := Device.Partition(dst, place(t, mask)); trues != len(yes) {
				t.Fatalf("got %d trues, want %d", trues, len(yes))
			}
		})
		indices, want := numbersOf[int](t, t.size()), slices.Repeat([]int{99}, 100)
		for i, index := range indices {
			want[index] = 100 + i
		}
		expect(t, want, func(dst device.Buffer) { Device.Invert(dst, place(t, indices), 100) })
	})
}
