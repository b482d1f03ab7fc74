package cpu

import (
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

func TestProgress(t *testing.T) {
	onEveryPath(t, func(t trial) {
		offsets, shift, step := t.longOffsets(), t.IntN(9)-4, t.IntN(1<<40)-1<<39
		firsts, given, want := make([]int, len(offsets)-1), device.Buffer{}, []int{}
		if t.IntN(3) > 0 {
			for s := range firsts {
				firsts[s] = t.Int()
			}
			given = place(t, firsts)
		}
		for s, first := range firsts {
			for i := range offsets[s+1] - offsets[s] {
				want = append(want, first+shift+i*step)
			}
		}
		expect(t, want, func(dst device.Buffer) { Device.Progress(dst, given, place(t, offsets), shift, step) })
	})
}
