package host

import "unsafe"

// descriptor is the start of the runtime's record of a goroutine, whose layout the linker and debuggers rely on too.
type descriptor struct {
	_, stackHigh uintptr
	_            [2]uintptr
	panicValue   *any // the start of the record of the panic in progress
}

// goroutine returns the caller's descriptor.
func goroutine() *descriptor

func (d *descriptor) id() uintptr { return uintptr(unsafe.Pointer(d)) }

// stackUsed returns how many bytes of stack the calling goroutine is using.
func stackUsed() uintptr {
	var here byte
	return goroutine().stackHigh - uintptr(unsafe.Pointer(&here))
}
