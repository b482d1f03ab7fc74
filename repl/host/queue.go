package host

import (
	"sync"
	"sync/atomic"
	"time"
)

// queues holds the goroutines that wait for each lock or WaitGroup. One that blocked in package sync could not be stopped.
type queues struct {
	open     atomic.Int32 // len(byObject), to read without the lock
	mu       sync.Mutex
	byObject map[any]*queue
}

type queue struct {
	head    chan struct{} // full while a goroutine is first in line; a channel admits the others in order
	nudged  chan struct{}
	members int
}

// acquire returns once try has succeeded, in the caller's turn, or stops the goroutine if it is told to.
func (rt *Runtime) acquire(object any, try func() bool) {
	if rt.queues.find(object) == nil && try() {
		return
	}
	signal, stop := rt.stopSignal()
	q := rt.queues.join(object)
	defer rt.queues.leave(object, q)
	select {
	case q.head <- struct{}{}:
		defer func() { <-q.head }()
	case <-signal:
		stop()
	}
	// Compiled code, such as Cond.Wait, releases without a nudge.
	for pause := 10 * time.Microsecond; !try(); pause = min(2*pause, 20*time.Millisecond) {
		select {
		case <-q.nudged:
		case <-time.After(pause):
		case <-signal:
			stop()
		}
	}
}

// nudge has the first goroutine that waits for an object try again.
func (qs *queues) nudge(object any) {
	if q := qs.find(object); q != nil {
		select {
		case q.nudged <- struct{}{}:
		default:
		}
	}
}

func (qs *queues) find(object any) *queue {
	if qs.open.Load() == 0 {
		return nil
	}
	qs.mu.Lock()
	defer qs.mu.Unlock()
	return qs.byObject[object]
}

func (qs *queues) join(object any) *queue {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if qs.byObject == nil {
		qs.byObject = map[any]*queue{}
	}
	if qs.byObject[object] == nil {
		qs.byObject[object] = &queue{head: make(chan struct{}, 1), nudged: make(chan struct{}, 1)}
		qs.open.Add(1)
	}
	qs.byObject[object].members++
	return qs.byObject[object]
}

func (qs *queues) leave(object any, q *queue) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if q.members--; q.members == 0 {
		delete(qs.byObject, object)
		qs.open.Add(-1)
	}
}
