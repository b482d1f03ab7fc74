// Package goroutine tells goroutines apart.
package goroutine

import "unsafe"

// descriptor is the start of the runtime's record of a goroutine, whose layout the linker and debuggers rely on too.
type descriptor struct {
	_, stackHigh uintptr
	_            [2]uintptr
	panicValue   *any // the start of the record of the panic in progress
}

// current returns the caller's descriptor.
func current() *descriptor

// ID returns a number that no other goroutine has while the caller lives. A later one may.
func ID() uintptr { return uintptr(unsafe.Pointer(current())) }

// StackUsed returns how many bytes of stack the caller is using.
func StackUsed() uintptr {
	var here byte
	return current().stackHigh - uintptr(unsafe.Pointer(&here))
}

// PanicValue returns the value of the panic whose deferred calls are running, even if one has recovered it, or nil.
func PanicValue() any {
	if value := current().panicValue; value != nil {
		return *value
	}
	return nil
}
