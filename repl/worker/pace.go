package worker

import (
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	usualPercent = 100
	// patience is how many collections cost about as much as the fresh memory that a relaxed heap touches.
	patience = 12
	// Garbage may reach these sizes in short and in long work, however little is live.
	briefGarbage, relaxedGarbage = 32 << 20, 128 << 20
)

// pace spaces collections by what they cost. Go spaces them by the live bytes, but tensors hold no pointers to follow:
// a small heap would spend a fifth of its time collecting, and a large one would fill as much again with garbage.
type pace struct {
	mu          sync.Mutex
	collections int // since the process was last idle
	percent     int
}

// watch counts each collection, by an object that it finds dead.
func (p *pace) watch() {
	runtime.AddCleanup(new(*int), func(p *pace) {
		p.collected(metric("/gc/heap/live:bytes"), metric("/gc/scan/heap:bytes"))
		p.watch()
	}, p)
}

func (p *pace) collected(live, scanned uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	garbage := uint64(briefGarbage)
	if p.collections++; p.collections > patience {
		garbage = relaxedGarbage
	}
	garbage = max(garbage, live/8, min(4*scanned, live))
	p.set(int(100 * garbage / max(live, ballastSize)))
}

func (p *pace) rest() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.collections = 0
	p.set(min(p.percent, usualPercent))
}

// set leaves alone a percentage that the user chose.
func (p *pace) set(percent int) {
	if percent != p.percent && metric("/gc/gogc:percent") == uint64(p.percent) {
		debug.SetGCPercent(percent)
		p.percent = percent
	}
}
