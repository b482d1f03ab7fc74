// Package gpu implements the device primitives once for every kind of GPU: the kernels, in a subset of C
// that is both OpenCL and CUDA, and the code that plans their launches through a [Driver].
//
// All work on a device goes to one queue, in order, and only reading waits for it. So a block of memory
// can be lent again while the kernels that used it are still queued.
//
// It is not for other programs to import: its names may change in any release.
package gpu

import "errors"

// Driver is a vendor's library, for one device. Calls never overlap, and all but Properties follow Open.
type Driver interface {
	Properties() Properties
	// Open readies the device, and loads the kernels of [Source], for which it is given the argument.
	Open(float64s bool) error
	// Alloc returns memory aligned to 16 bytes or more, or an error that is [ErrNoRoom] if it does not fit.
	Alloc(size int) (Pointer, error)
	// Free releases memory once the work now queued is done.
	Free(Pointer) error
	// Write is done with src when it returns.
	Write(dst Pointer, src []byte) error
	Read(dst []byte, src Pointer) error
	Copy(dst, src Pointer, size int) error
	// Launch queues groups of [Threads] threads, one group or more.
	Launch(kernel string, groups int, args []Arg) error
	Wait() error
}

// Properties is what a driver tells of a device without opening it.
type Properties struct {
	Name, Model  string
	Memory       int  // in bytes
	LargestBlock int  // that can be allocated at once, in bytes
	Units        int  // that each run whole groups of threads
	Float64      bool // is supported
	OnHost       bool // the device is the CPU in disguise
	Integrated   bool // it shares the host's memory
}

// ErrNoRoom says that a device's memory is full.
var ErrNoRoom = errors.New("out of memory")

// Pointer is a place in device memory; the zero Pointer is null. A kernel that is given one can reach every
// place in the same Space, which in OpenCL is one allocation, and in CUDA all of them.
type Pointer struct {
	Space  uintptr
	Offset int
}

// Arg is an argument of a kernel: a pointer, or else a 64-bit integer in Offset.
type Arg struct {
	Pointer
	IsPointer bool
	keep      *block // from being lent again before the launch is queued
}
