// Package explain reads a recording: it describes and draws each op, and follows rows through them.
package explain

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// Run is a finished recording. Its methods may be called from any goroutine.
type Run struct {
	recorder trace.Recorder
	// Steps is the ops in the order in which they started. They are numbered from 1.
	Steps   []*trace.Call
	numbers map[*trace.Call]int
	makers  map[any]*trace.Call // of each tensor or list that is an op's only result
	// Err is the misuse of an op that ended the run.
	Err error
}

// Record runs f. A panic passes through, unless an op was misused.
func Record(f func()) *Run {
	r := &Run{numbers: map[*trace.Call]int{}, makers: map[any]*trace.Call{}}
	if r.Err = fault.Catch(func() { r.recorder.Run(f, devices.Wait) }); r.Err == error(fault.ErrInterrupted) { //nolint:errorlint // it is never wrapped
		panic(r.Err)
	}
	var number func(call *trace.Call)
	number = func(call *trace.Call) {
		if !call.IsPart {
			r.Steps = append(r.Steps, call)
			r.numbers[call] = len(r.Steps)
			if len(call.Out) == 1 && len(call.Out[0].Columns) > 0 && r.makers[call.Out[0].Value] == nil {
				r.makers[call.Out[0].Value] = call
			}
		}
		for _, inner := range call.Calls {
			number(inner)
		}
	}
	number(&r.recorder.Root)
	return r
}

// Last returns the last op that the recorded function called itself, or nil if that is not known.
func (r *Run) Last() *trace.Call {
	if calls := r.recorder.Root.Calls; len(calls) > 0 && !r.recorder.Full {
		return calls[len(calls)-1]
	}
	return nil
}

// Sources returns the result of a call that moved the items of x, and for each of its items, the item of x that
// it is. That is absent if x holds no values, or if the result has another type.
func (r *Run) Sources(call *trace.Call, x *array.Array) (result *array.Array, sources device.Buffer) {
	result = call.Out[0].Value.(*array.Array)
	var plan func(a *array.Array) device.Buffer
	plan = func(a *array.Array) device.Buffer {
		switch a.Kind() {
		case array.Axis:
			return plan(a.Child())
		case array.Record:
			for _, field := range a.Fields() {
				if sources := plan(field); sources.Present() {
					return sources
				}
			}
			return device.Buffer{}
		}
		return r.column(a).Plan().Indices()
	}
	if array.SameType(result, x) {
		sources = plan(result)
	}
	return result, sources
}

// caveats says what the recording lacks.
func (r *Run) caveats() (notes []string) {
	if r.recorder.Full {
		notes = append(notes, "The recording filled up, so later ops ran without it.")
	}
	if n := r.recorder.Elsewhere; n > 0 {
		notes = append(notes, "Not recorded: "+fault.Count(n, "op")+" on other goroutines.")
	}
	return notes
}

// ancestors returns the columns that a call made its results from, and those results.
// It tells an argument whose values the call carried from one that only steered it.
func ancestors(call *trace.Call) map[*trace.Column]bool {
	found := map[*trace.Column]bool{}
	for _, v := range call.Out {
		for _, c := range v.Columns {
			found[c] = true
		}
	}
	for _, c := range slices.Backward(call.Columns) {
		if found[c] {
			for _, input := range c.Inputs() {
				found[input] = true
			}
		}
	}
	return found
}

// unexplained returns the ancestors of a call's results that it made without saying how.
func unexplained(call *trace.Call, ancestors map[*trace.Column]bool) (columns []*trace.Column) {
	for c := range ancestors {
		if c.Kind == trace.Unknown && c.Call.Within(call) {
			columns = append(columns, c)
		}
	}
	return columns
}
