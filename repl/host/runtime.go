// Package host is the run-time support of lowered code: goroutines that can be stopped, call stacks, defer and
// recover, and the operations that yaegi lacks or gets wrong.
//
// A goroutine is stopped with runtime.Goexit, which no recover can catch. It notices that it should stop by polling a
// flag in each loop and after each call, and the operations that block wait for that too.
//
// It is not for other programs to import: its names may change in any release.
package host

import (
	"context"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/goroutine"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// Runtime runs the goroutines of one engine.
type Runtime struct {
	// Background receives the fault of a goroutine whose cell has ended.
	Background func(*Fault)
	// Stdin and Stderr, when set, stand in for os.Stdin and os.Stderr.
	Stdin  io.Reader
	Stderr io.Writer

	// Lowered code reads these two flags to learn when to call Poll.
	Calm    bool // no goroutine was told to stop a moment ago; read in loops
	Pending bool // some goroutine has business in Poll; read around calls
	// Tracing is set while ops may be being recorded, for lowered code to call Trace.
	Tracing bool

	epoch    atomic.Int64
	routines sync.Map // by goroutine address
	queues   queues
	mu       sync.Mutex
	pending  int
	raised   time.Time // when Calm was last cleared
}

// group is a cell's goroutine and those that it starts.
type group struct {
	stop      chan struct{}
	stopped   atomic.Bool
	fault     *Fault // why it was stopped, if not by an interrupt
	finished  bool
	panicking atomic.Int32
}

// routine is one goroutine's state. Only that goroutine touches it, but for the group and flagged.
type routine struct {
	group       *group
	flagged     bool       // counted in Runtime.pending
	stack       Stack      // the frames that have unwound so far
	recoverable *Panicking // what the function about to be entered may recover
	guards      int        // active functions that defer
	fatal       *Fault     // what is ending it without running deferred calls
	leaving     time.Time  // when it began to stop
}

const (
	patience = 100 * time.Millisecond // how long Run waits for a goroutine that should stop
	cleanup  = 50 * time.Millisecond  // how long that goroutine's deferred calls may take
)

// Run calls f on a new goroutine, and returns what cut it short, if anything did. Cancelling ctx stops f and the
// goroutines that it started. One that is stuck in compiled code is left behind, and ends when that returns.
func (rt *Runtime) Run(ctx context.Context, f func()) *Fault {
	g := &group{stop: make(chan struct{})}
	done := make(chan *Fault, 1)
	rt.locked(func() { rt.setStopping(rt.pending > 0) })
	go rt.serve(g, f, func(f *Fault) { done <- f })

	var result *Fault
	select {
	case result = <-done:
		// A goroutine's deferred call may have released f before its panic is reported.
		for start := time.Now(); g.panicking.Load() > 0 && !g.stopped.Load() && time.Since(start) < patience; {
			time.Sleep(time.Millisecond)
		}
	case <-ctx.Done():
		rt.stopGroup(g, nil)
		result = awaitStop(done)
	case <-g.stop:
		result = awaitStop(done)
	}
	rt.locked(func() {
		g.finished = true
		if g.fault != nil {
			result = g.fault
		}
	})
	return result
}

func awaitStop(done <-chan *Fault) *Fault {
	deadline := time.After(patience)
	for wait := time.Millisecond; ; wait *= 2 {
		select {
		case result := <-done:
			return result
		case <-deadline:
			return &Fault{Kind: Interrupted}
		case <-time.After(min(wait, patience/10)):
			fault.Interrupt()
		}
	}
}

// Go starts a goroutine in the caller's group.
func (rt *Runtime) Go(f func()) { go rt.contain(f)() }

// contain returns f as the whole work of another goroutine, whose faults are reported and end nothing else.
func (rt *Runtime) contain(f func()) func() {
	g := &group{stop: make(chan struct{}), finished: true}
	if r := rt.current(); r != nil {
		g = r.group
	}
	return func() { rt.serve(g, f, func(f *Fault) { rt.report(g, f) }) }
}

// report ends a running cell with the fault of one of its goroutines, or passes it to Background.
func (rt *Runtime) report(g *group, f *Fault) {
	if f == nil || f.Kind == Interrupted {
		return
	}
	f.InGoroutine = true
	if !rt.stopGroup(g, f) && rt.Background != nil {
		rt.Background(f)
	}
}

// serve runs f as a routine of g, then passes its fault or nil to end.
func (rt *Runtime) serve(g *group, f func(), end func(*Fault)) {
	r := rt.register(g)
	returned := false
	defer func() {
		value := recover()
		result := r.fatal
		switch {
		case returned || result != nil:
		case g.stopped.Load():
			result = &Fault{Kind: Interrupted}
		case value != nil:
			result = &Fault{Kind: Panicked, Value: r.authentic(value), Compiled: symbols.AddedCalls()}
		}
		if result != nil {
			result.Stack = r.stack
		}
		end(result)
		rt.unregister(r)
	}()
	rt.poll(r)
	f()
	returned = true
}

func (rt *Runtime) register(g *group) *routine {
	r := &routine{group: g}
	rt.routines.Store(goroutine.ID(), r)
	if g.stopped.Load() {
		rt.flag(r)
	}
	return r
}

func (rt *Runtime) unregister(r *routine) {
	r.takeStack()
	rt.locked(func() {
		rt.routines.Delete(goroutine.ID())
		rt.setFlagged(r, false)
	})
}

// current returns the caller's routine, or nil on a goroutine that compiled code started.
func (rt *Runtime) current() *routine {
	found, _ := rt.routines.Load(goroutine.ID())
	r, _ := found.(*routine)
	return r
}

// stopGroup tells a group's goroutines to stop. A fault does so only while the cell runs, and the first one wins.
func (rt *Runtime) stopGroup(g *group, f *Fault) (taken bool) {
	rt.locked(func() {
		if taken = f == nil || !g.finished; !taken || g.stopped.Swap(true) {
			return
		}
		g.fault = f
		close(g.stop)
		for _, value := range rt.routines.Range {
			if r := value.(*routine); r.group == g {
				rt.setFlagged(r, true)
			}
		}
		rt.setStopping(rt.pending > 0)
	})
	return taken
}

// StopAll tells every goroutine to stop.
func (rt *Runtime) StopAll() {
	for _, r := range rt.routines.Range {
		rt.stopGroup(r.(*routine).group, nil)
	}
}

// die ends the calling goroutine at once, as if it were the process.
func (rt *Runtime) die(f *Fault) {
	if r := rt.current(); r != nil {
		r.fatal = f
	} else {
		rt.report(&group{finished: true}, f)
	}
	runtime.Goexit()
}
