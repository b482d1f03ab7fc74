package worker

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	ballastSize  = 24 << 20
	idleTime     = 2 * time.Second
	worthFreeing = 1 << 20 // bytes allocated since memory was last returned
	// sampleEvery is the bytes between the samples of a heap profile. At Go's own rate they take a twentieth of a small op.
	sampleEvery = 16 << 20
)

// heap makes a process quick while it works and small while it waits.
type heap struct {
	// A worker's live heap is so small that short ops would spend most of their time in the collector.
	// The ballast spaces collections out, and takes no memory because nothing touches it.
	ballast []byte
	pace    *pace
	idle    *time.Timer
	freedAt atomic.Uint64 // the bytes allocated by then
}

func newHeap(ballast int) *heap {
	runtime.MemProfileRate = sampleEvery
	h := &heap{ballast: make([]byte, ballast), pace: &pace{percent: usualPercent}}
	if ballast > 0 { // a supervisor runs no ops, and would only grow
		h.pace.watch()
	}
	h.freedAt.Store(allocated())
	h.idle = time.AfterFunc(idleTime, h.free)
	return h
}

func (h *heap) cellBegins() { h.idle.Stop() }

func (h *heap) cellEnds() { h.idle.Reset(idleTime) }

func (h *heap) free() {
	h.pace.rest()
	if now := allocated(); now-h.freedAt.Load() >= worthFreeing {
		h.freedAt.Store(now)
		runtime.GC() // the buffers that carried large messages wait in a sync.Pool, which takes two collections to empty
		debug.FreeOSMemory()
	}
}

func allocated() uint64 { return metric("/gc/heap/allocs:bytes") }

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
