package trace

import (
	"time"

	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Call is an op that a user called, or a part of one that holds more: a branch, a time step, a backward pass.
type Call struct {
	Name    string
	IsPart  bool
	Site    Site
	In, Out []Value
	Parent  *Call
	Calls   []*Call
	// Columns is those that the recording met during the call, in order.
	Columns []*Column
	// Took is the call's time, less that of recording the calls in it.
	Took time.Duration
	// Err is the misuse that ended the call, and Returned is false if that or any other panic did.
	Err      error
	Returned bool
	// Gradient is set if the call is the gradient of another. It then has no In, Out or Columns.
	Gradient *Gradient
}

// Value is an argument or a result.
type Value struct {
	Name  string
	Value any
	// Columns is those of a tensor or a list, in order.
	Columns []*Column
}

// Within reports whether c is outer or lies inside it.
func (c *Call) Within(outer *Call) bool {
	for c != nil && c != outer {
		c = c.Parent
	}
	return c != nil
}

// Wanted reports whether an op that starts now should go through [Recorder.Call]: whether the goroutine is
// recording, and the op was called by a user and not by another op.
func Wanted() bool { return Recording() && wanted() }

func wanted() bool {
	r := current()
	if r == nil {
		elsewhere.Add(1)
	}
	return r != nil && r.open.IsPart
}

// Call records run, which returns the results, as a call or a part of the open one. It fills in the
// columns of values with columnsOf.
func (r *Recorder) Call(call *Call, columnsOf func(value any) []Data, run func() []Value) {
	entered := time.Now()
	meet := func(values []Value, made Kind) {
		for i, v := range values {
			for _, data := range columnsOf(v.Value) {
				values[i].Columns = append(values[i].Columns, r.meet(data, made))
			}
			r.bytes += mentionBytes * len(values[i].Columns)
		}
	}
	if call.IsPart {
		meet(call.In, Unknown)
	} else {
		meet(call.In, Given)
		call.Site = r.caller()
	}
	r.adopt(r.open, call)
	r.open = call
	first, overhead := len(r.columns), r.overhead
	r.settle()
	start := time.Now()
	defer func() {
		call.Columns, r.open = r.columns[first:len(r.columns):len(r.columns)], call.Parent
		r.overhead = overhead + time.Since(entered) - call.Took
	}()
	stop := func() { call.Took = time.Since(start) - (r.overhead - overhead) }
	if call.Err = fault.Catch(func() { defer stop(); call.Out = run(); r.settle() }); call.Err != nil {
		panic(call.Err)
	}
	call.Returned = true
	meet(call.Out, r.unexplained())
}

func (r *Recorder) adopt(parent, call *Call) {
	call.Parent, parent.Calls = parent, append(parent.Calls, call)
	r.calls++
}
