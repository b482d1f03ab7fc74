package rtype

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Slot holds a function that can be replaced under its callers.
type Slot struct {
	closure unsafe.Pointer // first, for the entry points
	entry   int32          // the code address that method tables hold, as the runtime numbers it
}

// Set stores a function.
func (s *Slot) Set(fn reflect.Value) { atomic.StorePointer(&s.closure, closureOf(fn)) }

// As returns the slot as a variable of a type that is called as its function is.
func (s *Slot) As(t reflect.Type) reflect.Value {
	return reflect.NewAt(t, unsafe.Pointer(&s.closure)).Elem()
}

// Retype returns fn as a function of a type with the same parameters and results in memory.
func Retype(fn reflect.Value, t reflect.Type) reflect.Value {
	var s Slot
	s.Set(fn)
	return s.As(t)
}

// A method table holds bare code addresses, and a closure also needs its context in a register. So the assembly
// has a row of entry points, of which the i-th loads the closure in entrySlots[i] and jumps to it.
const entryCount = 16384

var (
	entrySlots  [entryCount]*Slot
	entriesUsed atomic.Int32
)

// entryPoint returns the address of the i-th entry point.
func entryPoint(i int) unsafe.Pointer

func (s *Slot) reserveEntry() error {
	if s.entry != 0 {
		return nil
	}
	i := int(entriesUsed.Add(1)) - 1
	if i >= entryCount {
		return fmt.Errorf("one process can hold at most %d methods; restart it", entryCount)
	}
	entrySlots[i] = s
	s.entry = addReflectOff(entryPoint(i))
	return nil
}
