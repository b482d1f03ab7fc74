package host

import (
	"runtime"
	"time"
)

// Poll does what the calling goroutine has been flagged for, which may be to stop.
func (rt *Runtime) Poll() {
	if r := rt.current(); r != nil {
		rt.poll(r)
	}
	// A goroutine that has not stopped by now is blocked in a call, and will see Pending. Loops need not pay for it.
	rt.locked(func() {
		if !rt.Calm && time.Since(rt.raised) > 5*patience {
			rt.setStopping(false)
		}
	})
}

func (rt *Runtime) poll(r *routine) {
	if r.group.stopped.Load() {
		if r.leaving.IsZero() || time.Since(r.leaving) > cleanup {
			r.stop()
		}
		return
	}
	if r.recoverable != nil || r.stack.Depth > 0 {
		// Code is running again, so compiled code recovered whatever panic was unwinding.
		r.takeStack()
		r.recoverable = nil
		rt.unflag(r)
	}
}

// stop ends the calling goroutine, or the deferred call that it is in if it is already ending.
func (r *routine) stop() {
	if r.leaving.IsZero() {
		r.leaving = time.Now()
	}
	runtime.Goexit()
}

// stopSignal returns a channel that is closed when the calling goroutine should stop, and the way to do so.
func (rt *Runtime) stopSignal() (signal <-chan struct{}, stop func()) {
	if r := rt.current(); r != nil {
		return r.group.stop, r.stop
	}
	return nil, nil
}

func (rt *Runtime) locked(f func()) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	f()
}

func (rt *Runtime) flag(r *routine) { rt.locked(func() { rt.setFlagged(r, true) }) }

func (rt *Runtime) unflag(r *routine) { rt.locked(func() { rt.setFlagged(r, r.group.stopped.Load()) }) }

// The flags are written and read as plain words, since a poll that sees one late only polls again.
//
//go:norace
func (rt *Runtime) setFlagged(r *routine, flagged bool) {
	if flagged && !r.flagged {
		rt.pending++
	} else if r.flagged && !flagged {
		rt.pending--
	}
	r.flagged, rt.Pending = flagged, rt.pending > 0
	rt.Calm = rt.Calm || !rt.Pending
}

//go:norace
func (rt *Runtime) setStopping(stopping bool) {
	if rt.Calm = !stopping; stopping {
		rt.raised = time.Now()
	}
}
