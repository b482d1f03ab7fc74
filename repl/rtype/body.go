package rtype

import (
	"reflect"
	"unsafe"
)

// Body is the function that reflect.MakeFunc is given.
type Body = func([]reflect.Value) []reflect.Value

// madeFunc mirrors the closure that reflect.MakeFunc returns.
type madeFunc struct {
	_    [4]uintptr
	typ  *header
	body Body
}

// BodyOf returns where a result of reflect.MakeFunc keeps its body. Calling the body, or wrapping it where it lies,
// saves passing the arguments through reflect a second time.
func BodyOf(made reflect.Value) *Body {
	fn := (*madeFunc)(closureOf(made))
	if fn.typ != headerOf(made.Type()) {
		panic("rtype: the function is not laid out as reflect.MakeFunc's are")
	}
	return &fn.body
}

func closureOf(fn reflect.Value) unsafe.Pointer {
	held := fn.Interface()
	return (*Words)(unsafe.Pointer(&held)).Data
}
