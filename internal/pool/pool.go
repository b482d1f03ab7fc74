// Package pool recycles large allocations, because fresh memory costs as much as the op that fills it.
//
// A block is lent as a pointer and comes back through that pointer's finalizer, so nothing that can still
// reach a block ever sees it reused. The collector does not know how much a lent block matters, so the
// pool runs it when enough has been lent.
package pool

import (
	"maps"
	"math/bits"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"time"
)

const (
	// scanCost is about how many bytes of fresh memory cost as much as a byte that the collector scans.
	scanCost = 16
	// leastPrice is the least that a collection costs, in bytes of fresh memory.
	leastPrice = 32 << 20
	// ampleBudget is the most garbage that a small heap is allowed.
	ampleBudget = 512 << 20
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
	// LeastBudget is how much may be lent between collections, however little is live.
	LeastBudget int
	// Thrifty makes a short job collect often instead of filling the budget with fresh memory.
	Thrifty bool

	mu           sync.Mutex
	spare        map[int]*shelf[B] // by size
	requests     int
	spareBytes   int
	lentBytes    int
	sinceCollect int
	survived     int  // bytes still lent after the last collection
	scanned      int  // bytes that the last collection scanned
	paid         int  // for collections since the pool was last idle
	missed       int  // the largest size that was trimmed and then wanted again, likewise
	used         bool // since the idle timer last fired
	idle         *time.Timer
}

// shelf holds the spare blocks of one size.
type shelf[B any] struct {
	blocks      []*B
	lastRequest int
	trimmed     bool // since the pool was last idle
}

// Get lends a block of at least size bytes, or returns nil if there is no room even after collecting.
func (p *Pool[B]) Get(size int) *B {
	if size > p.Capacity {
		return nil
	}
	size = sizeClass(size)
	block, overdue := p.reuse(size)
	// The first collection may bring back only other sizes, which the second then frees.
	for tries := 0; block == nil && tries < 2 && (p.makeRoom(size) || overdue); tries++ {
		p.collect(briefly)
		block, overdue = p.reuse(size)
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

// Return takes back at once a block that Get lent for that size, and that nothing will use again.
func (p *Pool[B]) Return(block *B, size int) {
	runtime.SetFinalizer(block, nil)
	size = sizeClass(size)
	p.put(block, size)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sinceCollect = max(p.sinceCollect-size, 0)
}

// sizeClass rounds up by at most an eighth, so that results of nearly the same size share blocks.
func sizeClass(size int) int {
	step := 1 << max(bits.Len(uint(size))-4, 0)
	return (size + step - 1) &^ (step - 1)
}

func (p *Pool[B]) reuse(size int) (block *B, overdue bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.shelf(size)
	p.requests++
	s.lastRequest = p.requests
	if last := len(s.blocks) - 1; last >= 0 {
		block, s.blocks[last], s.blocks = s.blocks[last], nil, s.blocks[:last]
		p.spareBytes -= size
		p.lend(size)
	}
	return block, p.sinceCollect >= p.allowance()
}

func (p *Pool[B]) shelf(size int) *shelf[B] {
	if p.spare == nil {
		p.spare = map[int]*shelf[B]{}
	}
	if p.spare[size] == nil {
		p.spare[size] = new(shelf[B])
	}
	return p.spare[size]
}

// makeRoom frees spares of other sizes if another block would overrun the budget, and reports whether it did. It frees
// many at once, since Go reuses their memory only after a collection, and without one would touch fresh memory.
func (p *Pool[B]) makeRoom(size int) bool {
	p.mu.Lock()
	budget, spare := p.budget(), p.spareBytes
	if p.shelf(size).trimmed {
		p.missed = max(p.missed, size)
	}
	// A loop needs whole turns of its blocks. Without room for those, it would free and make some on every turn.
	crowded := spare >= budget/4 && p.lentBytes-p.survived+spare > max(budget*9/8, min(budget+4*p.missed, p.Capacity/4))
	p.mu.Unlock()
	if crowded {
		p.trim(spare - max(size, budget/2))
	}
	return crowded
}

// grow allocates a block, first dropping spares if the capacity has no room for both.
func (p *Pool[B]) grow(size int) *B {
	p.mu.Lock()
	room := p.Capacity - p.lentBytes - size
	p.mu.Unlock()
	if room < 0 {
		return nil
	}
	p.trim(room)
	block := p.New(size)
	if block != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.lend(size)
	}
	return block
}

// price is what a collection costs, in bytes of fresh memory.
func (p *Pool[B]) price() int { return max(scanCost*p.scanned, leastPrice) }

// budget is how much garbage a long job may hold: enough that collections take little of its time.
func (p *Pool[B]) budget() int {
	return min(max(min(8*p.price(), ampleBudget), p.price()+p.survived/4, p.LeastBudget), p.Capacity/4)
}

// allowance is how much may be lent before the next collection. A thrifty pool rents before it buys: it
// takes its whole budget only once collections have cost as much as that does.
func (p *Pool[B]) allowance() int {
	if p.Thrifty && p.paid < p.budget() {
		return min(p.price(), p.budget())
	}
	return p.budget()
}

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
	s := p.shelf(size)
	s.blocks = append(s.blocks, block)
	p.spareBytes += size
	p.lentBytes -= size
	p.touch()
}

// trim frees spare blocks until at most keep bytes of them remain, from the sizes that were least lately wanted.
func (p *Pool[B]) trim(keep int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spareBytes <= keep {
		return
	}
	byRequest := func(a, b int) int { return p.spare[a].lastRequest - p.spare[b].lastRequest }
	for _, size := range slices.SortedFunc(maps.Keys(p.spare), byRequest) {
		for s := p.spare[size]; len(s.blocks) > 0 && p.spareBytes > keep; {
			p.Free(s.blocks[0])
			s.blocks[0], s.blocks, s.trimmed = nil, s.blocks[1:], true
			p.spareBytes -= size
		}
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
	p.sinceCollect, p.survived = 0, p.lentBytes
	if samples[2].Value.Kind() == metrics.KindUint64 {
		p.scanned = int(samples[2].Value.Uint64())
	}
	p.paid += p.price()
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
	p.mu.Lock()
	defer p.mu.Unlock()
	p.paid, p.missed = 0, 0
	for _, s := range p.spare {
		s.trimmed = false
	}
}
