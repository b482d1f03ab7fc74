package kernel

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxQueued is more cells than any notebook runs at once. A client that sends more is made to wait.
	maxQueued = 4096

	// "Run all" sends its cells a few milliseconds apart, and a cell can fail sooner than that.
	// A batch is taken to have ended after a pause, or failing that a time limit.
	batchPause = 25 * time.Millisecond
	batchLimit = 2 * time.Second
)

// queue holds the shell requests that wait for their turn, and knows which of them an error has aborted or an
// interrupt is meant for.
type queue struct {
	requests   chan *request
	executions atomic.Uint64 // execute requests that have arrived

	// Used only by the goroutine that pops.
	popped, abortedUpTo uint64

	mu          sync.Mutex
	finished    uint64             // executions
	interrupted bool               // the first one that has not finished
	cancel      context.CancelFunc // stops that one, once it has begun
}

func newQueue() *queue { return &queue{requests: make(chan *request, maxQueued)} }

func (q *queue) push(ctx context.Context, r *request) {
	if r.kind == "execute_request" {
		q.executions.Add(1)
	}
	select {
	case q.requests <- r:
	case <-ctx.Done():
	}
}

// pop returns nil once ctx has ended, whatever is still waiting.
func (q *queue) pop(ctx context.Context) *request {
	select {
	case r := <-q.requests:
		if ctx.Err() != nil {
			return nil
		}
		if r.kind == "execute_request" {
			q.popped++
		}
		return r
	case <-ctx.Done():
		return nil
	}
}

// begin returns the context of the execution that was popped last. Call finish before replying to it.
func (q *queue) begin(ctx context.Context) (_ context.Context, finish func()) {
	ctx, cancel := context.WithCancel(ctx)
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.cancel = cancel; q.interrupted {
		cancel()
	}
	return ctx, func() {
		cancel()
		q.mu.Lock()
		defer q.mu.Unlock()
		q.finished, q.interrupted, q.cancel = q.finished+1, false, nil
	}
}

// interrupt stops the oldest execution that has not finished. That may not have begun, though its client has been told
// that the kernel is busy.
func (q *queue) interrupt() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.interrupted = q.executions.Load() > q.finished; q.cancel != nil {
		q.cancel()
	}
}

// abortBatch dooms the executions that were sent along with the current one. The caller must not have
// reported its failure yet: then nothing that arrives here can be a client's response to it.
func (q *queue) abortBatch(ctx context.Context) {
	for deadline := time.Now().Add(batchLimit); ctx.Err() == nil; {
		before := q.executions.Load()
		time.Sleep(batchPause)
		if q.abortedUpTo = q.executions.Load(); q.abortedUpTo == before || time.Now().After(deadline) {
			return
		}
	}
}

// aborted reports whether the execution that was popped last must not run.
func (q *queue) aborted() bool { return q.popped <= q.abortedUpTo }
