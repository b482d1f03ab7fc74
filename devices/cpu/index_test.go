package cpu

import (
	"math"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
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

func TestResolve(t *testing.T) {
	onEveryPath(t, func(t trial) {
		groups := t.longOffsets()
		given := place(t, groups)
		if t.IntN(3) == 0 {
			groups, given = positions(t.size()+1), device.Buffer{}
		}
		offsets, indices, lengths, want := []int{0}, []int{}, []int{}, []int{}
		for s, end := range groups[1:] {
			start, length := last(offsets), max(t.IntN(9), min(end-groups[s], 1))
			offsets = append(offsets, start+length)
			for range end - groups[s] {
				indices, lengths = append(indices, t.IntN(length)), append(lengths, length)
				want = append(want, start+last(indices))
			}
		}
		resolve := func(dst device.Buffer) bool { return Device.Resolve(dst, place(t, indices), given, place(t, offsets)) }
		expect(t, want, func(dst device.Buffer) {
			if !resolve(dst) {
				t.Fatal("indices within their sequences were refused")
			}
		})
		if len(indices) > 0 {
			i := t.IntN(len(indices))
			if indices[i] = []int{-1, lengths[i], math.MaxInt, math.MinInt}[t.IntN(4)]; resolve(place(t, want)) {
				t.Fatalf("the index %d passed for a sequence of %d", indices[i], lengths[i])
			}
		}
	})
}
