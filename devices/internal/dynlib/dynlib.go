// Package dynlib calls C libraries that are found at run time, without cgo.
package dynlib

import (
	"bytes"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Library is a loaded library. It is never unloaded.
type Library struct {
	name    string
	handle  uintptr
	missing string
}

// Open loads a library from where the system looks for them.
func Open(name string) (*Library, error) {
	handle, err := open(name)
	if err != nil {
		return nil, err
	}
	return &Library{name: name, handle: handle}, nil
}

// Func is a C function whose arguments are integers or pointers.
type Func struct {
	Name    string
	address uintptr
}

// Func looks up a function. If it is missing, [Library.Err] says so.
func (l *Library) Func(name string) Func {
	address := lookUp(l.handle, name)
	if address == 0 {
		l.missing = name
	}
	return Func{name, address}
}

// Err reports a function that is missing.
func (l *Library) Err() error {
	if l.missing != "" {
		return fmt.Errorf("%s is too old: it lacks %s", l.name, l.missing)
	}
	return nil
}

// Call calls the function. Convert pointers to uintptr in the call itself, which keeps what they point to in place.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(f.address, args...)
	return result
}

// CString returns text with the NUL that C expects.
func CString(text string) *byte { return &append([]byte(text), 0)[0] }

// GoString returns the text that C wrote to a buffer, without surrounding space.
func GoString(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(bytes.TrimSpace(text))
}

// GoStringAt returns a string that C owns.
func GoStringAt(text *byte) string {
	n := 0
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(text, n))
}
