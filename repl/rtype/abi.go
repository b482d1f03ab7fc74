// Package rtype makes the run-time types that reflect cannot: named, recursive and with methods. Compiled code takes
// them for its own, so fmt, encoding/json, errors and the rest need no adapters.
//
// It is the one package that knows how the runtime lays out types. The structs here mirror internal/abi, and the
// tests compare each kind that it builds with the compiler's.
//
// It is not for other programs to import: its names may change in any release.
package rtype

import (
	"encoding/binary"
	"go/token"
	"reflect"
	"sync"
	"unsafe"
)

type header struct {
	size, pointerBytes uintptr
	hash               uint32
	flags              uint8
	align, fieldAlign  uint8
	kind               uint8
	equal              func(a, b unsafe.Pointer) bool
	gcData             *byte
	name, pointerTo    int32
}

const (
	flagUncommon = 1 << iota
	flagExtraStar
	flagNamed
	_
	_
	flagDirect // an interface holds the value itself, not a pointer to it
)

//nolint:unused // the runtime reads these fields
type (
	elemType struct {
		header
		elem *header
	}
	arrayType struct {
		header
		elem, slice *header
		length      uintptr
	}
	chanType struct {
		header
		elem      *header
		direction int
	}
	funcType struct {
		header
		in, out uint16
	}
	mapType struct {
		header
		key, elem, group                *header
		hasher                          func(unsafe.Pointer, uintptr) uintptr
		groupSize, slotSize, elemOffset uintptr
		mapFlags                        uint32
	}
	structType struct {
		header
		pkgPath *byte
		fields  []structField
	}
	structField struct {
		name   *byte
		typ    *header
		offset uintptr
	}
	interfaceType struct {
		header
		pkgPath *byte
		methods []interfaceMethod
	}
	interfaceMethod struct{ name, typ int32 }

	// uncommon follows the struct of a type's kind. After it come a function's parameters, then the methods.
	uncommon struct {
		pkgPath         int32
		count, exported uint16
		methodsOffset   uint32
		_               uint32
	}
	method struct{ name, typ, viaInterface, direct int32 }

	itab struct {
		inter, typ *header
		_          uint32
		code       [1]uintptr
	}
)

// The runtime keeps these five open to other packages; see go.dev/issue/67401.

//go:linkname addReflectOff reflect.addReflectOff
func addReflectOff(p unsafe.Pointer) int32

//go:linkname unsafeNew reflect.unsafe_New
func unsafeNew(t *header) unsafe.Pointer

//go:linkname typedmemmove reflect.typedmemmove
func typedmemmove(t *header, dst, src unsafe.Pointer)

//go:linkname getitab runtime.getitab
func getitab(inter, typ *header, canFail bool) *itab

//go:linkname typesByString reflect.typesByString
func typesByString(s string) []*header

// Linked returns the binary's type of a package that %T spells so, or nil. The linker lists the pointer to each.
func Linked(pkgPath, spelling string) reflect.Type {
	for _, pointer := range typesByString("*" + spelling) {
		if t := pointer.reflect().Elem(); t.PkgPath() == pkgPath {
			return t
		}
	}
	return nil
}

// Buffer returns the elements of a channel as a slice, in which the free places are zero.
func Buffer(channel reflect.Value) reflect.Value {
	start := (*struct {
		_, _   uint
		buffer unsafe.Pointer
	})(channel.UnsafePointer())
	return reflect.SliceAt(channel.Type().Elem(), start.buffer, channel.Cap())
}

func headerOf(t reflect.Type) *header { return (*header)((*Words)(unsafe.Pointer(&t)).Data) }

func (h *header) reflect() reflect.Type {
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&Words{Type: unsafe.Pointer(h)})))
}

func (h *header) offset() int32 { return addReflectOff(unsafe.Pointer(h)) }

var (
	keptMu sync.Mutex
	kept   []*header
)

// keep makes a type immortal. The collector does not follow the type word of an interface or a heap object.
func keep(h *header) {
	keptMu.Lock()
	defer keptMu.Unlock()
	kept = append(kept, h)
}

// encodeName returns a name in the runtime's form. PkgPath is for a private method.
func encodeName(name, tag, pkgPath string, embedded bool) *byte {
	const isExported, hasTag, hasPkgPath, isEmbedded = 1, 2, 4, 8
	text := func(b []byte, s string) []byte { return append(binary.AppendUvarint(b, uint64(len(s))), s...) }
	b := text([]byte{0}, name)
	if token.IsExported(name) {
		b[0] |= isExported
	}
	if embedded {
		b[0] |= isEmbedded
	}
	if tag != "" {
		b = text(b, tag)
		b[0] |= hasTag
	}
	if pkgPath != "" {
		b = binary.NativeEndian.AppendUint32(b, uint32(nameOffset(pkgPath, "")))
		b[0] |= hasPkgPath
	}
	return &b[0]
}

func nameOffset(name, pkgPath string) int32 {
	return addReflectOff(unsafe.Pointer(encodeName(name, "", pkgPath, false)))
}
