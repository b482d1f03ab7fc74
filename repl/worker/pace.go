package worker

import (
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	usualPercent, relaxedPercent = 100, 400
	// patience is how many collections cost about as much as the fresh memory that a relaxed heap touches.
	patience  = 12
	smallHeap = 64 << 20
)

// pace spaces out the collections of a small heap during a long run of work, of which they would take a fifth.
type pace struct {
	mu          sync.Mutex
	collections int // since the process was last idle
	percent     int
}

// watch counts each collection, by an object that it finds dead.
func (p *pace) watch() {
	runtime.AddCleanup(new(*int), func(p *pace) {
		p.collected(metric("/gc/heap/live:bytes"))
		p.watch()
	}, p)
}

func (p *pace) collected(live uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.collections++; p.collections > patience && live < smallHeap {
		p.set(relaxedPercent)
	} else {
		p.set(usualPercent)
	}
}

func (p *pace) rest() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.collections = 0
	p.set(usualPercent)
}

// set leaves alone a percentage that the user chose.
func (p *pace) set(percent int) {
	if percent != p.percent && metric("/gc/gogc:percent") == uint64(p.percent) {
		debug.SetGCPercent(percent)
		p.percent = percent
	}
}
