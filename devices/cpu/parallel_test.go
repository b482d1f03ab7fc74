package cpu

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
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

func TestNestedAndConcurrentCallsRunEachTaskOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for range 200 {
				var runs [40]int
				parallel(len(runs), 10, func(lo, hi int) {
					parallel(hi-lo, 3, func(from, to int) {
						for i := lo + from; i < lo+to; i++ {
							runs[i]++
						}
					})
				})
				if slices.Min(runs[:]) != 1 || slices.Max(runs[:]) != 1 {
					t.Errorf("the tasks ran %v times", runs)
				}
			}
		})
	}
	callers.Wait()
}
