package cpu

import (
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

func TestInterruptStopsTheRemainingTasks(t *testing.T) {
	for name, run := range map[string]func(int, int, func(lo, hi int)){"parallel": parallel, "serial": serial} {
		var done atomic.Int64
		err := fault.Catch(func() {
			run(1e6, 1, func(int, int) {
				done.Add(1)
				fault.Interrupt()
			})
		})
		if !errors.Is(err, fault.ErrInterrupted) || int(done.Load()) > runtime.GOMAXPROCS(0) {
			t.Errorf("%s: got %v after %d tasks", name, err, done.Load())
		}
	}
}

func TestAFailedTaskFailsTheCaller(t *testing.T) {
	err := fault.Catch(func() { parallel(100, 1, func(int, int) { Device.Alloc(dtype.Float64, 1<<50) }) })
	if err == nil || !strings.Contains(err.Error(), "out of memory") {
		t.Errorf("got %v, want out of memory", err)
	}
}
