package host

import (
	"runtime"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/source"
)

// Fault is what ended a goroutine early.
type Fault struct {
	Kind        Kind
	Value       any // the panic's value, or the exit status
	Stack       Stack
	Compiled    []string // the calls in a user's compiled packages that a panic left, as lines to show
	InGoroutine bool
}

// Kind is a kind of fault.
type Kind int

// The kinds of fault.
const (
	Panicked Kind = iota
	Interrupted
	Exited
	Overflowed
	Outdated // Value says which cell to run again
)

// Stack is a goroutine's calls, innermost first.
type Stack struct {
	Frames []Frame // the innermost ones and the outermost
	Depth  int
}

// Frame is a call in progress.
type Frame struct {
	Function string
	Site
}

// Site is a place where a function may fault.
type Site struct {
	Place source.Place
	// Unchecked sites stand for a whole line, on which yaegi itself may trip over a nil pointer or a zero divisor.
	Unchecked bool
}

func (s *Stack) add(frame Frame) {
	const kept = 64
	s.Depth++
	s.Frames = append(s.Frames[:min(len(s.Frames), kept)], frame)
}

// takeStack returns the frames that have unwound, and forgets them.
func (r *routine) takeStack() Stack {
	stack := r.stack
	if r.stack = (Stack{}); stack.Depth > 0 {
		r.group.panicking.Add(-1)
	}
	return stack
}

func (rt *Runtime) setStack(r *routine, stack Stack) {
	if r.stack.Depth == 0 && stack.Depth > 0 {
		r.group.panicking.Add(1)
		rt.flag(r)
	}
	r.stack = stack
}

// Error is a run-time error that lowered code raises where Go's runtime would.
type Error string

func (e Error) Error() string { return string(e) }

// RuntimeError makes Error a runtime.Error.
func (Error) RuntimeError() {}

// ErrNil is the error of following a nil pointer.
const ErrNil = Error("runtime error: invalid memory address or nil pointer dereference")

// authentic returns the value that compiled code would have panicked with, where reflect complained to yaegi instead.
func (r *routine) authentic(value any) any {
	_, genuine := value.(runtime.Error)
	text, _ := value.(string)
	unchecked := len(r.stack.Frames) > 0 && r.stack.Frames[0].Unchecked
	if unchecked && !genuine || strings.HasSuffix(text, "Call: call of nil function") {
		return ErrNil
	}
	return value
}
