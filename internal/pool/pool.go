// Package pool recycles large allocations, because fresh memory costs as much as the op that fills it.
//
// A block is lent as a pointer and comes back through that pointer's finalizer, so nothing that can still
// reach a block ever sees it reused. The collector does not know how much a lent block matters, so the
// pool runs it when enough has been lent.
package pool

import (
	"cmp"
	"math/bits"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// scanCost is about how many bytes of fresh memory cost as much as a byte that the collector scans.
	scanCost = 16
	// idleTime is how long the pool goes unused before it gives its blocks back.
	idleTime = 5 * time.Second
	// A collection waits briefly for finalizers, or patiently if the alternative is to refuse.
	briefly, patiently = 20 * time.Millisecond, time.Second
)

// Pool lends blocks of memory, each known by a pointer to a B. Set the exported fields before use.
type Pool[B any] struct {
	// New allocates a block, or returns nil if there is no room. The pointer is the start of a Go allocation.
	New func(size int) *B
	// Free releases a block that the pool no longer wants.
	Free func(*B)
	// Capacity bounds the bytes in all blocks, lent and spare.
	Capacity int
	// LeastBudget is how much may be lent between collections, however little is live; 0 is 128 MiB.
	LeastBudget int

	mu           sync.Mutex
	spare        map[int][]*B
	spareBytes   int
	lentBytes    int
	sinceCollect int
	budget       int
	used         bool // since the idle timer last fired
	idle         *time.Timer
}

// Get lends a block of at least size bytes, or returns nil if there is no room even after collecting.
func (p *Pool[B]) Get(size int) *B {
	if size > p.Capacity {
		return nil
	}
	size = sizeClass(size)
	block, overdue := p.reuse(size)
	if block == nil && overdue {
		p.collect(briefly)
		block, _ = p.reuse(size)
	}
	if block == nil {
		block = p.grow(size)
	}
	if block == nil {
		p.collect(patiently)
		p.trim(0)
		block = p.grow(size)
	}
	if block != nil {
		runtime.SetFinalizer(block, func(b *B) { p.put(b, size) })
	}
	return block
}

// sizeClass rounds up by at most an eighth, so that results of nearly the same size share blocks.
func sizeClass(size int) int {
	step := 1 << max(bits.Len(uint(size))-4, 0)
	return (size + step - 1) &^ (step - 1)
}

func (p *Pool[B]) reuse(size int) (block *B, overdue bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if blocks := p.spare[size]; len(blocks) > 0 {
		block, blocks[len(blocks)-1] = blocks[len(blocks)-1], nil
		p.spare[size] = blocks[:len(blocks)-1]
		p.spareBytes -= size
		p.lend(size)
	}
	return block, p.sinceCollect >= p.allowance()
}

// grow allocates a block, first dropping spares of other sizes beyond the budget.
func (p *Pool[B]) grow(size int) *B {
	p.mu.Lock()
	room := p.Capacity - p.lentBytes - size
	keep := min(2*p.allowance(), room)
	p.mu.Unlock()
	if room < 0 {
		return nil
	}
	p.trim(keep)
	block := p.New(size)
	if block != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.lend(size)
	}
	return block
}

func (p *Pool[B]) allowance() int { return max(p.budget, cmp.Or(p.LeastBudget, 128<<20)) }

func (p *Pool[B]) lend(size int) {
	p.lentBytes += size
	p.sinceCollect += size
	p.touch()
}

func (p *Pool[B]) touch() {
	p.used = true
	if p.idle == nil {
		p.idle = time.AfterFunc(idleTime, p.rest)
	}
}

func (p *Pool[B]) put(block *B, size int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spare == nil {
		p.spare = map[int][]*B{}
	}
	p.spare[size] = append(p.spare[size], block)
	p.spareBytes += size
	p.lentBytes -= size
	p.touch()
}

// trim frees spare blocks until at most keep bytes of them remain.
func (p *Pool[B]) trim(keep int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for size, blocks := range p.spare {
		for len(blocks) > 0 && p.spareBytes > keep {
			p.Free(blocks[0])
			blocks[0], blocks = nil, blocks[1:]
			p.spareBytes -= size
		}
		p.spare[size] = blocks
	}
}

// collect brings back every block that nothing refers to.
func (p *Pool[B]) collect(wait time.Duration) {
	runtime.GC()
	samples := []metrics.Sample{
		{Name: "/gc/finalizers/queued:finalizers"}, {Name: "/gc/finalizers/executed:finalizers"}, {Name: "/gc/scan/heap:bytes"},
	}
	// Somebody else's finalizer may block, so the wait for ours is bounded.
	for deadline := time.Now().Add(wait); time.Now().Before(deadline); runtime.Gosched() {
		metrics.Read(samples)
		if samples[1].Value.Uint64() >= samples[0].Value.Uint64() {
			break
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sinceCollect = 0
	p.budget = p.lentBytes
	if samples[2].Value.Kind() == metrics.KindUint64 {
		p.budget += scanCost * int(samples[2].Value.Uint64())
	}
}

// rest gives memory back to the system once the pool has gone unused.
func (p *Pool[B]) rest() {
	p.mu.Lock()
	if p.used {
		p.used = false
		p.idle.Reset(idleTime)
		p.mu.Unlock()
		return
	}
	p.idle = nil
	p.mu.Unlock()
	p.collect(briefly)
	p.trim(0)
	debug.FreeOSMemory()
}
