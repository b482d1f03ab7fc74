package host

import (
	"reflect"
	"runtime"
)

// Send takes a channel and a value.
func (rt *Runtime) Send(in []reflect.Value) []reflect.Value {
	if !in[0].TrySend(in[1]) {
		rt.await([]reflect.SelectCase{{Dir: reflect.SelectSend, Chan: in[0], Send: in[1]}})
	}
	return nil
}

// Receive takes a channel, and returns a value and whether one was sent.
func (rt *Runtime) Receive(in []reflect.Value) []reflect.Value {
	value, ok := in[0].TryRecv()
	if !value.IsValid() {
		_, value, ok = rt.await([]reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: in[0]}})
	}
	return []reflect.Value{value, reflect.ValueOf(ok)}
}

// Select returns a select statement whose cases have the given directions. It takes each case's channel, followed by
// the value if it sends. It returns the chosen case or -1, whether a value was received, and a value for each receive.
func (rt *Runtime) Select(directions []reflect.SelectDir, blocking bool) func([]reflect.Value) []reflect.Value {
	return func(in []reflect.Value) []reflect.Value {
		cases := make([]reflect.SelectCase, len(directions), len(directions)+1)
		for i, direction := range directions {
			cases[i], in = reflect.SelectCase{Dir: direction, Chan: in[0]}, in[1:]
			if direction == reflect.SelectSend {
				cases[i].Send, in = in[0], in[1:]
			}
		}
		chosen, value, ok := reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectDefault}))
		if chosen == len(cases) && blocking {
			chosen, value, ok = rt.await(cases)
		} else if chosen == len(cases) {
			chosen = -1
			runtime.Gosched() // a loop around this would otherwise starve its partner for a time slice
		}
		out := []reflect.Value{reflect.ValueOf(chosen), reflect.ValueOf(ok)}
		for i, c := range cases {
			if c.Dir == reflect.SelectRecv && i == chosen {
				out = append(out, value)
			} else if c.Dir == reflect.SelectRecv {
				out = append(out, reflect.Zero(c.Chan.Type().Elem()))
			}
		}
		return out
	}
}

// await is reflect.Select, but stops the goroutine when it is told to.
func (rt *Runtime) await(cases []reflect.SelectCase) (chosen int, value reflect.Value, ok bool) {
	signal, stop := rt.stopSignal()
	chosen, value, ok = reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(signal)}))
	if chosen == len(cases) {
		stop()
	}
	return chosen, value, ok
}

// MakeChan returns make for a channel type.
func MakeChan(t reflect.Type) func([]reflect.Value) []reflect.Value {
	return func(in []reflect.Value) []reflect.Value {
		if size := int(in[0].Int()); fits(t.Elem(), size) {
			requireRoom("make", float64(size)*float64(t.Elem().Size()))
			return []reflect.Value{reflect.MakeChan(t, size)}
		}
		panic(Error("makechan: size out of range"))
	}
}

// Close takes a channel.
func Close(in []reflect.Value) []reflect.Value {
	in[0].Close()
	return nil
}
