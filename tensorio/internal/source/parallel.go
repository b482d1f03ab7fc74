package source

import (
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
)

// firstPanic keeps the panic of the earliest task, so that the first fault in a file is the one reported.
type firstPanic struct {
	mu       sync.Mutex
	panicked any
	culprit  int
}

func (p *firstPanic) run(task int, work func()) {
	defer func() {
		r := recover()
		p.mu.Lock()
		defer p.mu.Unlock()
		if r != nil && (p.panicked == nil || task < p.culprit) {
			p.panicked, p.culprit = r, task
		}
	}()
	work()
}

// before reports whether an earlier task has failed.
func (p *firstPanic) before(task int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.panicked != nil && p.culprit < task
}

func (p *firstPanic) raise() {
	if p.panicked != nil {
		panic(p.panicked)
	}
}

// Each calls work(0) to work(n-1), on all cores.
func Each(n int, work func(i int)) {
	if n == 1 {
		work(0)
		return
	}
	var failure firstPanic
	cpu.Each(n, func(i int) {
		if !failure.before(i) {
			failure.run(i, func() { work(i) })
		}
	})
	failure.raise()
}

// tasks is [Each] for work that is started as it turns up.
type tasks struct {
	group   errgroup.Group
	started int
	failure firstPanic
}

func (t *tasks) start(work func()) {
	if t.started++; t.started == 1 {
		t.group.SetLimit(runtime.GOMAXPROCS(0))
	}
	index := t.started
	t.group.Go(func() error {
		t.failure.run(index, work)
		return nil
	})
}

func (t *tasks) failed() bool { return t.failure.before(t.started + 1) }

func (t *tasks) wait() {
	_ = t.group.Wait() // tasks panic rather than return errors
	t.failure.raise()
}
