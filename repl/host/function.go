package host

import (
	"reflect"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/internal/goroutine"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// stackLimit is the most stack that a goroutine may use. Go's own limit would end the process.
const stackLimit = 240 << 20

// Function is what the runtime knows of one lowered function.
type Function struct {
	Runtime *Runtime
	Name    string
	Sites   []Site
	// Outdated, if set, returns why the function must no longer run, or "".
	Outdated func() string
	checked  atomic.Int64
}

// Invalidate makes every function ask whether it is outdated when it is next entered.
func (rt *Runtime) Invalidate() { rt.epoch.Add(1) }

// IsOutdated reports whether the function must no longer run.
func (f *Function) IsOutdated() bool { return f.Outdated != nil && f.Outdated() != "" }

// Watch makes every call of fn, which yaegi has just made, start with Enter. That is far cheaper than if fn called it.
func (f *Function) Watch(fn reflect.Value) {
	body := rtype.BodyOf(fn)
	run := *body
	*body = func(arguments []reflect.Value) []reflect.Value {
		f.Enter()
		return run(arguments)
	}
}

// Enter precedes the function, unless that is called from within its own interpreter.
//
//go:norace
func (f *Function) Enter() {
	rt := f.Runtime
	if trace.Recording() || rt.Tracing {
		rt.locked(rt.noteTracing)
	}
	if goroutine.StackUsed() > stackLimit {
		rt.die(&Fault{Kind: Overflowed})
	}
	if epoch := rt.epoch.Load() + 1; f.Outdated != nil && f.checked.Load() != epoch {
		if reason := f.Outdated(); reason != "" {
			rt.die(&Fault{Kind: Outdated, Value: reason})
		}
		f.checked.Store(epoch)
	}
}

// A recording starts in compiled code, so it passes through Enter before any function that it is to see.
//
//go:norace
func (rt *Runtime) noteTracing() { rt.Tracing = trace.Recording() }

// Trace lets a recording of ops find the line that calls each. A function that may call one calls it, and then Leave.
func (f *Function) Trace(at *int) {
	trace.EnterFrame(at, func(at int) trace.Site {
		place := f.Sites[at-1].Place.StartOfCall()
		return trace.Site{File: place.Cell.Name, Line: place.Line(), Column: place.Column(), Text: place.Text()}
	})
}

// Leave is deferred by the function, which keeps the number of its current site in *at and clears it to return.
func (f *Function) Leave(at *int) {
	if trace.Recording() {
		trace.LeaveFrame(at)
	}
	if *at == 0 {
		return
	}
	r, frame := f.Runtime.current(), Frame{f.Name, f.Sites[*at-1]}
	if r == nil {
		f.Runtime.stopStray(goroutine.PanicValue(), Stack{Frames: []Frame{frame}, Depth: 1})
		return
	}
	stack := r.stack
	stack.add(frame)
	f.Runtime.setStack(r, stack)

	// Yaegi panics anew in each frame, which takes time quadratic in the depth. Exiting does not, so a long unwinding
	// that no deferred call could stop, or that is interrupted, becomes an exit.
	const longUnwinding = 1000
	if stack.Depth < longUnwinding || r.fatal != nil || !r.leaving.IsZero() {
		return
	}
	if r.group.stopped.Load() {
		r.stop()
	}
	if value := goroutine.PanicValue(); r.guards == 0 && value != nil {
		f.Runtime.die(&Fault{Kind: Panicked, Value: r.authentic(value)})
	}
}
