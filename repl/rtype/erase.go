package rtype

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// Any is the erasure of an interface without methods.
type Any struct{ V any }

// iface is the erasure of any other interface.
type iface struct{ V interface{ erased() } }

// Opaque is the erasure of a pointer that is only passed around.
type Opaque = *struct{}

// FuncField names the one field of a function's erasure.
const FuncField = "F"

// Eraser maps types to the plain ones that yaegi handles well. An erasure has the memory layout, calling convention,
// equality and hash of its type, so values and functions pass between the two with no conversion. But it has no
// name, method, private field or embedding, and interfaces and functions are wrapped in structs.
type Eraser struct {
	erased  map[reflect.Type]reflect.Type
	started map[reflect.Type]*Draft // named types being erased, with a draft for those that turn out to hold themselves
	shapes  map[string]reflect.Type // of structs, by their fields
	structs []func()
	count   int
}

// Erase returns the erasure of t.
func (e *Eraser) Erase(t reflect.Type) reflect.Type {
	if e.erased == nil {
		e.erased, e.started, e.shapes = map[reflect.Type]reflect.Type{}, map[reflect.Type]*Draft{}, map[string]reflect.Type{}
	}
	erased := e.erase(t)
	for len(e.structs) > 0 {
		finish := e.structs[0]
		e.structs = e.structs[1:]
		finish()
	}
	return erased
}

// FieldName returns the name that a field has in an erased struct.
func FieldName(name string) string { return "X" + name }

func (e *Eraser) erase(t reflect.Type) reflect.Type {
	if erased, ok := e.erased[t]; ok {
		return erased
	}
	if draft, ok := e.started[t]; ok {
		if draft == nil {
			layout := t
			if t.Kind() == reflect.Func {
				layout = WrapFunc(t)
			}
			draft = e.draft(layout)
			e.started[t] = draft
		}
		return draft.Type()
	}
	if t.Name() != "" {
		e.started[t] = nil
	}
	erased := e.eraseParts(t)
	if draft := e.started[t]; draft != nil {
		draft.SetUnderlying(erased)
		erased = draft.Type()
	}
	delete(e.started, t)
	e.erased[t] = erased
	return erased
}

func (e *Eraser) draft(layout reflect.Type) *Draft {
	e.count++
	return New(Spec{Layout: layout, String: "erased" + strconv.Itoa(e.count), Named: true})
}

func (e *Eraser) eraseParts(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Interface:
		if InterfaceOf(t).empty {
			return reflect.TypeFor[Any]()
		}
		return reflect.TypeFor[iface]()
	case reflect.Func:
		var in, out []reflect.Type
		for parameter := range t.Ins() {
			in = append(in, e.erase(parameter))
		}
		for result := range t.Outs() {
			out = append(out, e.erase(result))
		}
		return WrapFunc(reflect.FuncOf(in, out, false))
	case reflect.Struct:
		return e.eraseStruct(t)
	case reflect.Chan:
		return reflect.ChanOf(reflect.BothDir, e.erase(t.Elem()))
	case reflect.UnsafePointer:
		return reflect.TypeFor[Opaque]()
	case reflect.Array, reflect.Map, reflect.Pointer, reflect.Slice:
		return Rebuild(t, e.erase)
	}
	return Basic(t.Kind())
}

// eraseStruct gives structs with the same fields one erasure. Reflect keeps for good all that it derives from a type,
// and a cell that is run again may declare its types anew.
func (e *Eraser) eraseStruct(t reflect.Type) reflect.Type {
	var shape strings.Builder
	for field := range t.Fields() {
		fmt.Fprintf(&shape, "%s %t %p;", field.Name, isReachable(field), headerOf(field.Type))
	}
	if e.shapes[shape.String()] == nil {
		draft := e.draft(t)
		e.structs = append(e.structs, func() { draft.SetFields(e.eraseFields(t)) })
		e.shapes[shape.String()] = draft.Type()
	}
	return e.shapes[shape.String()]
}

// isReachable reports whether a cell can select a field.
func isReachable(field reflect.StructField) bool {
	return field.IsExported() || field.Anonymous || field.PkgPath == "main"
}

func (e *Eraser) eraseFields(t reflect.Type) (fields []reflect.StructField) {
	for field := range t.Fields() {
		erased := reflect.StructField{Name: FieldName(field.Name), Type: field.Type}
		if field.Name == "_" {
			erased.Name = "_"
		}
		if isReachable(field) {
			erased.Type = e.erase(field.Type)
		}
		fields = append(fields, erased)
	}
	return fields
}

// WrapFunc returns the struct that stands for values of a function type.
func WrapFunc(fn reflect.Type) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: FuncField, Type: fn}})
}

// Rebuild returns an array, channel, map, pointer or slice type like t with its parts replaced. It returns any other t.
func Rebuild(t reflect.Type, replace func(reflect.Type) reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Array:
		return reflect.ArrayOf(t.Len(), replace(t.Elem()))
	case reflect.Chan:
		return reflect.ChanOf(t.ChanDir(), replace(t.Elem()))
	case reflect.Map:
		return reflect.MapOf(replace(t.Key()), replace(t.Elem()))
	case reflect.Pointer:
		return reflect.PointerTo(replace(t.Elem()))
	case reflect.Slice:
		return reflect.SliceOf(replace(t.Elem()))
	}
	return t
}

var basics = [...]any{
	reflect.Bool: false, reflect.String: "", reflect.UnsafePointer: unsafe.Pointer(nil),
	reflect.Int: 0, reflect.Int8: int8(0), reflect.Int16: int16(0), reflect.Int32: int32(0), reflect.Int64: int64(0),
	reflect.Uint: uint(0), reflect.Uint8: uint8(0), reflect.Uint16: uint16(0), reflect.Uint32: uint32(0),
	reflect.Uint64: uint64(0), reflect.Uintptr: uintptr(0),
	reflect.Float32: float32(0), reflect.Float64: 0.0, reflect.Complex64: complex64(0), reflect.Complex128: 0i,
}

// Basic returns the predeclared type of a kind, or nil.
func Basic(kind reflect.Kind) reflect.Type { return reflect.TypeOf(basics[kind]) }
