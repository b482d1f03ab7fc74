package fault

import "sync/atomic"

// ErrInterrupted is what an op panics with after [Interrupt].
var ErrInterrupted = &Error{Message: "interrupted"}

var interrupts atomic.Uint64

// Interrupt makes every long primitive that is running now, on any goroutine, panic with [ErrInterrupted].
// An op between two primitives misses it, so repeat the call until the work has stopped.
func Interrupt() { interrupts.Add(1) }

// Watch notices the interrupts that come after [NewWatch].
type Watch uint64

// NewWatch starts watching.
func NewWatch() Watch { return Watch(interrupts.Load()) }

// Fired reports whether an interrupt has come.
func (w Watch) Fired() bool { return w != NewWatch() }

// Check panics with [ErrInterrupted] if an interrupt has come.
func (w Watch) Check() {
	if w.Fired() {
		panic(ErrInterrupted)
	}
}
