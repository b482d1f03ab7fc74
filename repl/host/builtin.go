package host

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// The functions here that take and return []reflect.Value serve every type that their operation applies to.

// Panic is the built-in panic.
func Panic(value any) { panic(value) }

// Raise panics with a run-time error.
func Raise(message string) { panic(Error(message)) }

// CheckIndex panics as indexing does, if it would.
func CheckIndex(index, length int) { _ = make([]struct{}, length)[index] }

// Slice is a slice of any type.
type Slice struct {
	data     unsafe.Pointer
	len, cap int
}

// Reslice returns s[low:high] for elements of a size.
func Reslice(s Slice, size, low, high int) Slice {
	_ = make([]struct{}, s.cap)[low:high]
	return s.part(size, low, high, s.cap)
}

// Reslice3 returns s[low:high:limit] for elements of a size.
func Reslice3(s Slice, size, low, high, limit int) Slice {
	_ = make([]struct{}, s.cap)[low:high:limit]
	return s.part(size, low, high, limit)
}

func (s Slice) part(size, low, high, limit int) Slice {
	if low < limit { // else the pointer would lead past the array
		s.data = unsafe.Add(s.data, low*size)
	}
	return Slice{s.data, high - low, limit - low}
}

// Substring returns s[low:high].
func Substring(s string, low, high int) string { return s[low:high] }

// SliceOfArray returns array[:].
func SliceOfArray(array unsafe.Pointer, length int) Slice {
	if array == nil {
		panic(ErrNil)
	}
	return Slice{array, length, length}
}

// Element returns &array[i] for elements of a size.
func Element(array unsafe.Pointer, length, size, i int) unsafe.Pointer {
	CheckIndex(i, SliceOfArray(array, length).len)
	return unsafe.Add(array, i*size)
}

// ArrayOfSlice converts a slice to a pointer to an array.
func ArrayOfSlice(s Slice, length int) unsafe.Pointer {
	if s.len < length {
		const format = "runtime error: cannot convert slice with length %d to array or pointer to array with length %d"
		panic(Error(fmt.Sprintf(format, s.len, length)))
	}
	return s.data
}

// MakeSlice returns make for a slice type. It takes a length and a capacity.
func MakeSlice(t reflect.Type) func([]reflect.Value) []reflect.Value {
	return func(in []reflect.Value) []reflect.Value {
		length, capacity := int(in[0].Int()), int(in[1].Int())
		if !fits(t.Elem(), length) {
			panic(Error("runtime error: makeslice: len out of range"))
		}
		if !fits(t.Elem(), capacity) || capacity < length {
			panic(Error("runtime error: makeslice: cap out of range"))
		}
		requireRoom("make", float64(capacity)*float64(t.Elem().Size()))
		return []reflect.Value{reflect.MakeSlice(t, length, capacity)}
	}
}

// Append takes two slices.
func Append(in []reflect.Value) []reflect.Value {
	if in[0].Len()+in[1].Len() < 0 {
		panic(Error("runtime error: growslice: len out of range"))
	}
	return []reflect.Value{reflect.AppendSlice(in[0], in[1])}
}

// Copy takes two slices.
func Copy(in []reflect.Value) []reflect.Value {
	return []reflect.Value{reflect.ValueOf(reflect.Copy(in[0], in[1]))}
}

// Clear takes a slice or a map.
func Clear(in []reflect.Value) []reflect.Value {
	in[0].Clear()
	return nil
}

// Delete takes a map and a key.
func Delete(in []reflect.Value) []reflect.Value {
	in[0].SetMapIndex(in[1], reflect.Value{})
	return nil
}

// RangeMap takes a map and returns an iterator for NextEntry.
func RangeMap(in []reflect.Value) []reflect.Value {
	return []reflect.Value{reflect.ValueOf(rtype.Opaque(unsafe.Pointer(in[0].MapRange())))}
}

// NextEntry returns the step of a loop over a map type. It takes an iterator, and returns ok, a key and an element.
func NextEntry(t reflect.Type) func([]reflect.Value) []reflect.Value {
	end := []reflect.Value{reflect.ValueOf(false), reflect.Zero(t.Key()), reflect.Zero(t.Elem())}
	return func(in []reflect.Value) []reflect.Value {
		if entries := (*reflect.MapIter)(in[0].UnsafePointer()); entries.Next() {
			return []reflect.Value{reflect.ValueOf(true), entries.Key(), entries.Value()}
		}
		return end
	}
}

// NextRune is the step of a loop over a string.
func NextRune(s string, next *int) (ok bool, index int, r rune) {
	index = *next
	r, size := utf8.DecodeRuneInString(s[index:])
	*next += size
	return size > 0, index, r
}

// Print returns the built-in print, or with a separator and an end, println.
func (rt *Runtime) Print(separator, end string) func([]reflect.Value) []reflect.Value {
	return func(in []reflect.Value) []reflect.Value {
		text := ""
		for i, v := range in {
			if i > 0 {
				text += separator
			}
			text += printed(v)
		}
		_, _ = io.WriteString(rt.stderr(), text+end)
		return nil
	}
}

func (rt *Runtime) stderr() io.Writer {
	if rt.Stderr == nil {
		return os.Stderr
	}
	return rt.Stderr
}

func printed(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case reflect.Chan, reflect.Func, reflect.Map, reflect.Pointer:
		return fmt.Sprintf("%#x", v.Pointer())
	case reflect.Slice:
		return fmt.Sprintf("[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
	case reflect.Struct: // an erased function or interface
		if v.Field(0).Kind() == reflect.Func {
			return printed(v.Field(0))
		}
		held := v.Field(0).Interface()
		words := (*[2]uintptr)(unsafe.Pointer(&held))
		return fmt.Sprintf("(%#x,%#x)", words[0], words[1])
	}
	return fmt.Sprint(v)
}
