package rtype

import (
	"reflect"
	"unsafe"
)

// Words is an interface value as it lies in memory.
type Words struct {
	Type unsafe.Pointer // the dynamic type, or its method table if the interface has methods
	Data unsafe.Pointer
}

// Interface reads and makes the values of one interface type.
type Interface struct {
	header *header
	empty  bool
}

// InterfaceOf returns the operations of the interface type t.
func InterfaceOf(t reflect.Type) Interface {
	h := headerOf(t)
	return Interface{h, len((*interfaceType)(unsafe.Pointer(h)).methods) == 0}
}

// Dynamic returns the type of the value in w, or nil.
func (i Interface) Dynamic(w Words) reflect.Type {
	switch {
	case w.Type == nil:
		return nil
	case i.empty:
		return (*header)(w.Type).reflect()
	}
	return (*itab)(w.Type).typ.reflect()
}

// Hold returns the interface value of type t with a data word, unless t lacks a method.
func (i Interface) Hold(t reflect.Type, data unsafe.Pointer) (Words, bool) {
	if i.empty {
		return Words{unsafe.Pointer(headerOf(t)), data}, true
	}
	if table := getitab(i.header, headerOf(t), true); table != nil {
		return Words{unsafe.Pointer(table), data}, true
	}
	return Words{}, false
}

// TypeWord returns the first word of an empty interface that holds a t.
func TypeWord(t reflect.Type) Opaque { return Opaque(unsafe.Pointer(headerOf(t))) }

// Method returns the i-th method of w as a function value that takes w.Data first. It panics if w is nil.
func (w Words) Method(i int) unsafe.Pointer {
	table := (*itab)(w.Type)
	return unsafe.Add(unsafe.Pointer(&table.code), uintptr(i)*unsafe.Sizeof(table.code))
}

// Pack returns the data word for a copy of the value of type t at p.
func Pack(t reflect.Type, p unsafe.Pointer) unsafe.Pointer {
	h := headerOf(t)
	if h.flags&flagDirect != 0 {
		return *(*unsafe.Pointer)(p)
	}
	data := unsafeNew(h)
	typedmemmove(h, data, p)
	return data
}

// Unpack copies the value of type t in a data word to p.
func Unpack(t reflect.Type, data, p unsafe.Pointer) {
	if h := headerOf(t); h.flags&flagDirect != 0 {
		*(*unsafe.Pointer)(p) = data
	} else {
		typedmemmove(h, p, data)
	}
}

// Held returns the value of type t in w as a variable, so that it can be changed where it lies.
func Held(t reflect.Type, w *Words) reflect.Value {
	if headerOf(t).flags&flagDirect != 0 {
		return reflect.NewAt(t, unsafe.Pointer(&w.Data)).Elem()
	}
	return reflect.NewAt(t, w.Data).Elem()
}
