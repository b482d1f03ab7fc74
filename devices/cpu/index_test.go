package cpu

import (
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
