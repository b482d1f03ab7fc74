package gpu_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// wantError also checks that the current device works afterwards.
func wantError(t *testing.T, want string, f func()) {
	t.Helper()
	if err := ragged.Try(f); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v; want one with %q", err, want)
	}
	got := ops.Gather(ragged.Of([][]int{{1, 2}, {3}}), []int{1, 0})
	if diff := ragged.Diff(got, ragged.Of([][]int{{3}, {1, 2}})); diff != "" {
		t.Errorf("after the error: %s", diff)
	}
}

func TestDeviceSurvivesErrors(t *testing.T) {
	d := deviceUnderTest(t)
	x := ragged.Of([][]float32{{1, 2}, {3}})
	wantError(t, "indices[1] is 2, but x has 2 items", func() { ops.Gather(x, []int{0, 2}) })
	wantError(t, "indices[1] is -1, but x has 2 items", func() { ops.Gather(x, ops.Add(ragged.Of([]int{1, 0}), -1)) })
	wantError(t, "is on cpu, but the call runs on "+d.Name(), func() { ops.Add(x, x.To("cpu")) })
	wantError(t, `no device "cuda:99"`, func() { x.To("cuda:99") })
	wantError(t, "out of memory", func() { ops.PadTo(x, d.Memory(), 0) })
	if largest := d.Properties().LargestBlock; largest < d.Memory() {
		wantError(t, "in one piece", func() { d.Alloc(dtype.Uint8, largest+1) })
	}
}

func TestDeviceMemoryFillsAndReturns(t *testing.T) {
	d := deviceUnderTest(t)
	piece := func(share int) device.Buffer {
		b := d.Alloc(dtype.Int64, d.Memory()/8/share)
		d.Iota(b.Slice(b.Len()-1, b.Len()), share, 0)
		return b
	}
	wantError(t, "out of memory", func() {
		var kept []device.Buffer
		for range 9 {
			kept = append(kept, piece(8))
		}
		runtime.KeepAlive(kept)
	})
	live := piece(10)
	for made := 0; made < 100*d.Memory(); {
		made += piece(5).Size() + piece(7).Size()
	}
	if got := live.Int(live.Len() - 1); got != 10 {
		t.Errorf("garbage overwrote a live buffer with %d", got)
	}
}
