package reify

import (
	"go/types"
	"maps"
	"reflect"
	"sync"
	"unsafe"
	"weak"
)

// watched holds the variables that Migrate must visit but cannot reach, without keeping them alive.
type watched struct {
	mu        sync.Mutex
	variables map[weak.Pointer[byte]]reflect.Type
	sweepAt   int
}

// Watcher returns a function that has Migrate visit a variable of a type, or nil if there is nothing to migrate in one.
func (t *Types) Watcher(typ types.Type) func(variable *byte) {
	elem, w := t.Real(typ), &t.watched
	if m := (migration{holds: map[reflect.Type]bool{}}); elem.Size() == 0 || !m.mayHold(elem) {
		return nil
	}
	return func(variable *byte) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.variables[weak.Make(variable)] = elem; len(w.variables) > w.sweepAt {
			maps.DeleteFunc(w.variables, func(p weak.Pointer[byte], _ reflect.Type) bool { return p.Value() == nil })
			w.sweepAt = 2 * len(w.variables)
		}
	}
}

func (w *watched) pointers() (pointers []reflect.Value) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for p, typ := range w.variables {
		pointers = append(pointers, reflect.NewAt(typ, unsafe.Pointer(p.Value())))
	}
	return pointers
}
