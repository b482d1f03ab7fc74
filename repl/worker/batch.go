package worker

import (
	"slices"
	"sync"
	"time"
)

const (
	unbatched     = 200 // events of a cell that pass at once
	batchInterval = 50 * time.Millisecond
)

// batcher slows a torrent of events to a few frames a second. It drops only what would be wiped out
// before anyone saw it: output that is cleared, and an update that is followed by another.
type batcher struct {
	mu   sync.Locker // held by whoever calls a method
	next func(event)

	seen     int
	queue    []event
	clearing bool           // the queue ends in a clear that waits for the next output
	updates  map[string]int // where in the queue each display's update is
	timer    *time.Timer
}

func (b *batcher) add(e event) {
	if b.seen++; b.seen <= unbatched {
		b.next(e)
		return
	}
	if b.timer == nil {
		b.updates = map[string]int{}
		b.timer = time.AfterFunc(batchInterval, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.flush()
		})
	}
	switch {
	case e.Op == opUpdate:
		if i, queued := b.updates[e.Content.ID]; queued {
			b.queue[i] = e
			return
		}
		b.updates[e.Content.ID] = len(b.queue)
	case e.Op == opClear && e.Wait:
		if b.clearing {
			return
		}
		b.clearing = true
	case e.Op == opClear:
		b.dropCleared()
	case b.clearing:
		b.dropCleared()
		b.queue = append(b.queue, event{Op: opClear, Wait: true})
	}
	b.queue = append(b.queue, e)
}

// dropCleared keeps only the updates that may belong to the displays of other cells.
func (b *batcher) dropCleared() {
	cleared := map[string]bool{}
	b.queue = slices.DeleteFunc(b.queue, func(e event) bool {
		if e.Op == opDisplay {
			cleared[e.Content.ID] = true
		}
		return e.Op != opUpdate || cleared[e.Content.ID]
	})
	b.clearing = false
	clear(b.updates)
	for i, e := range b.queue {
		b.updates[e.Content.ID] = i
	}
}

func (b *batcher) flush() {
	if b.timer != nil {
		b.timer.Stop()
	}
	for _, e := range b.queue {
		b.next(e)
	}
	b.queue, b.clearing, b.timer = nil, false, nil
}
