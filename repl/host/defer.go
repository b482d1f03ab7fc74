package host

import (
	"reflect"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// Defers holds the calls that one activation of a function has deferred.
type Defers struct {
	runtime   *Runtime
	routine   *routine
	calls     []func()
	panicking *Panicking
}

// Panicking is a panic that is passing through a function's deferred calls.
type Panicking struct {
	value     any
	stack     Stack
	recovered bool
}

// Guard returns a function of type t that runs body and then the calls that it deferred.
// Body takes a *Defers, a pointer to each result and then t's parameters, and returns nothing.
func (rt *Runtime) Guard(t reflect.Type, body reflect.Value) reflect.Value {
	run := *rtype.BodyOf(body)
	return reflect.MakeFunc(t, func(arguments []reflect.Value) []reflect.Value {
		d := &Defers{runtime: rt, routine: rt.current()}
		if d.routine == nil {
			d.routine = rt.register(&group{finished: true, stop: make(chan struct{})})
			defer d.leaveStray()
		}
		in := []reflect.Value{reflect.NewAt(body.Type().In(0).Elem(), reflect.ValueOf(d).UnsafePointer())}
		results := make([]reflect.Value, t.NumOut())
		for i := range results {
			results[i] = reflect.New(t.Out(i)).Elem()
			in = append(in, results[i].Addr())
		}
		d.routine.guards++
		defer func() { d.routine.guards-- }()
		d.protect(func() { run(append(in, arguments...)) })
		d.unwind()
		return results
	})
}

// leaveStray ends the routine that Guard made for a goroutine that compiled code started.
func (d *Defers) leaveStray() {
	d.runtime.unregister(d.routine)
	if d.panicking != nil {
		d.runtime.stopStray(d.panicking.value, d.panicking.stack)
	}
}

// Push defers a call.
func (d *Defers) Push(call func()) { d.calls = append(d.calls, call) }

// protect calls f and notes its panic. If the goroutine is exiting instead, it runs the deferred calls on the way.
func (d *Defers) protect(f func()) {
	returned := false
	defer func() {
		if returned {
			return
		}
		if value := recover(); value != nil {
			d.panicking = &Panicking{value: d.routine.authentic(value), stack: d.routine.takeStack()}
		} else if d.routine.fatal == nil {
			d.panicking = nil
			stack := d.routine.takeStack()
			defer d.runtime.setStack(d.routine, stack)
			d.unwind()
		}
	}()
	f()
	returned = true
}

// unwind runs the deferred calls, and panics on if none of them recovered.
func (d *Defers) unwind() {
	rt, r := d.runtime, d.routine
	if d.panicking != nil {
		r.group.panicking.Add(1)
		defer r.group.panicking.Add(-1)
	}
	for len(d.calls) > 0 {
		call := d.calls[len(d.calls)-1]
		d.calls = d.calls[:len(d.calls)-1]
		if d.panicking != nil && !r.group.stopped.Load() { // an interrupted op panics, and must not be recovered
			r.recoverable = d.panicking
			rt.flag(r)
		}
		d.protect(call)
		if r.recoverable = nil; d.panicking != nil && d.panicking.recovered {
			d.panicking = nil
			rt.unflag(r)
		}
	}
	if d.panicking != nil {
		rt.setStack(r, d.panicking.stack)
		panic(d.panicking.value)
	}
}

// Claim starts a function that calls recover. It returns a panic only if the function was deferred by its frame:
// any other function on the way has dropped the claim by polling.
//
//go:norace
func (rt *Runtime) Claim() *Panicking {
	if !rt.Pending {
		return nil
	}
	if r := rt.current(); r != nil {
		return r.recoverable
	}
	return nil
}

// Recover is the built-in recover of a function that claimed p.
func Recover(p *Panicking) any {
	if p == nil || p.recovered {
		return nil
	}
	p.recovered = true
	return p.value
}

// Bind returns, from a function and its arguments, the call to make later.
func Bind(arguments []reflect.Value) func() {
	return func() { arguments[0].Call(arguments[1:]) }
}
