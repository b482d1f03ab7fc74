package source

import (
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// tasks runs work on all cores. A panic comes back in wait: that of the earliest task, so that the first
// fault in a file is the one reported.
type tasks struct {
	group   errgroup.Group
	started int

	mu       sync.Mutex
	panicked any
	culprit  int
}

func (t *tasks) start(work func()) {
	if t.started++; t.started == 1 {
		t.group.SetLimit(runtime.GOMAXPROCS(0))
	}
	index := t.started
	t.group.Go(func() error {
		defer func() {
			r := recover()
			t.mu.Lock()
			defer t.mu.Unlock()
			if r != nil && (t.panicked == nil || index < t.culprit) {
				t.panicked, t.culprit = r, index
			}
		}()
		work()
		return nil
	})
}

func (t *tasks) failed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.panicked != nil
}

func (t *tasks) wait() {
	_ = t.group.Wait() // tasks panic rather than return errors
	if t.panicked != nil {
		panic(t.panicked)
	}
}

// Each calls work(0) to work(n-1), on all cores.
func Each(n int, work func(i int)) {
	if n == 1 {
		work(0)
		return
	}
	var t tasks
	for i := 0; i < n && !t.failed(); i++ {
		t.start(func() { work(i) })
	}
	t.wait()
}
