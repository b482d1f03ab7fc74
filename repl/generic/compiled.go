package generic

import (
	"cmp"
	"reflect"
	"slices"
	"sync/atomic"
)

// Compiled returns a compiled instance that can serve for a generic function or method, or nil. The name is as
// types.Func.FullName gives it, and last is the erasure of the last type argument.
func Compiled(name string, last reflect.Type) any {
	switch name {
	case "(*sync/atomic.Pointer[T]).Load":
		return (*atomic.Pointer[byte]).Load
	case "(*sync/atomic.Pointer[T]).Store":
		return (*atomic.Pointer[byte]).Store
	case "(*sync/atomic.Pointer[T]).Swap":
		return (*atomic.Pointer[byte]).Swap
	case "(*sync/atomic.Pointer[T]).CompareAndSwap":
		return (*atomic.Pointer[byte]).CompareAndSwap
	}
	if instances := byKind[last.Kind()]; instances != nil {
		return instances(name)
	}
	return nil
}

var byKind = [reflect.UnsafePointer + 1]func(string) any{
	reflect.Int: ordered[int], reflect.Int8: ordered[int8], reflect.Int16: ordered[int16], reflect.Int32: ordered[int32],
	reflect.Int64: ordered[int64], reflect.Uint: ordered[uint], reflect.Uint8: ordered[uint8],
	reflect.Uint16: ordered[uint16], reflect.Uint32: ordered[uint32], reflect.Uint64: ordered[uint64],
	reflect.Float32: ordered[float32], reflect.Float64: ordered[float64], reflect.String: ordered[string],
}

func ordered[E cmp.Ordered](name string) any {
	switch name {
	case "cmp.Compare":
		return cmp.Compare[E]
	case "cmp.Less":
		return cmp.Less[E]
	case "slices.BinarySearch":
		return slices.BinarySearch[[]E]
	case "slices.Compact":
		return slices.Compact[[]E]
	case "slices.Compare":
		return slices.Compare[[]E]
	case "slices.Contains":
		return slices.Contains[[]E]
	case "slices.Equal":
		return slices.Equal[[]E]
	case "slices.Index":
		return slices.Index[[]E]
	case "slices.IsSorted":
		return slices.IsSorted[[]E]
	case "slices.Max":
		return slices.Max[[]E]
	case "slices.Min":
		return slices.Min[[]E]
	case "slices.Reverse":
		return slices.Reverse[[]E]
	case "slices.Sort":
		return slices.Sort[[]E]
	case "slices.SortFunc":
		return slices.SortFunc[[]E]
	case "slices.Sorted":
		return slices.Sorted[E]
	}
	return nil
}
