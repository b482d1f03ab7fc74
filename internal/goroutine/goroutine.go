// Package goroutine tells goroutines apart.
package goroutine

import "unsafe"

// descriptor is the start of the runtime's record of a goroutine, which cgo and debuggers rely on too.
type descriptor struct{ stackLow, stackHigh uintptr }

// current returns the caller's descriptor.
func current() *descriptor

// ID returns a number that no other goroutine has while the caller lives. A later one may.
func ID() uintptr { return uintptr(unsafe.Pointer(current())) }

// StackUsed returns how many bytes of stack the caller is using.
func StackUsed() uintptr {
	var here byte
	return current().stackHigh - uintptr(unsafe.Pointer(&here))
}
