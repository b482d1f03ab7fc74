package cpu

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// lingerTime is how long a thread spins before it sleeps. Waking one takes about as long, and the next
// primitive usually comes sooner.
const lingerTime = 100 * time.Microsecond

var (
	offered   atomic.Pointer[errand] // the latest errand that wants help
	lingering atomic.Int64           // helpers that will still look at offered
)

// errand is the tasks of one call of parallel.
type errand struct {
	work           func(lo, hi int)
	n, step, tasks int
	interrupt      fault.Watch
	taken, done    atomic.Int64
	finished       sync.WaitGroup
	failure        atomic.Pointer[fault.Error]
}

// run waits for tasks rather than for threads, so that a thread that wakes late delays nobody.
func (e *errand) run() {
	e.finished.Add(1)
	offered.Store(e)
	for range min(runtime.GOMAXPROCS(0), e.tasks) - 1 - int(lingering.Load()) {
		go help(e)
	}
	e.drain()
	offered.CompareAndSwap(e, nil)
	spinUntil(func() bool { return int(e.done.Load()) == e.tasks })
	e.finished.Wait()
	e.interrupt.Check()
	if err := e.failure.Load(); err != nil {
		panic(fault.Op(err.Op).Errorf("%s", err.Message)) // anew, since only this goroutine's stack names the op
	}
}

func (e *errand) drain() {
	for task := int(e.taken.Add(1)) - 1; task < e.tasks; task = int(e.taken.Add(1)) - 1 {
		if !e.interrupt.Fired() && e.failure.Load() == nil {
			// A task may allocate or be interrupted, and a panic on a helper thread would end the process.
			if err := fault.Recover[fault.Error](func() { e.work(task*e.step, min(task*e.step+e.step, e.n)) }); err != nil {
				e.failure.Store(err)
			}
		}
		if int(e.done.Add(1)) == e.tasks {
			e.finished.Done()
		}
	}
}

// help works on e, and on the errands that follow it closely.
func help(e *errand) {
	for ; e != nil; e = openErrand() {
		e.drain()
		lingering.Add(1)
		spinUntil(func() bool { return openErrand() != nil })
		lingering.Add(-1) // before the last look, so that no errand counts on a helper that has missed it
	}
}

// openErrand returns the offered errand, if it has tasks left.
func openErrand() *errand {
	if e := offered.Load(); e != nil && int(e.taken.Load()) < e.tasks {
		return e
	}
	return nil
}

func spinUntil(ready func() bool) {
	for start := time.Now(); !ready(); {
		if time.Since(start) > lingerTime {
			return
		}
	}
}
