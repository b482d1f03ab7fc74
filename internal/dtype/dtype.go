// Package dtype names the element types of tensors.
package dtype

// DType is the type of a tensor's elements.
type DType uint8

// The element types. Record stands for rows with named fields, Variant for the items of a list of lists.
const (
	Invalid DType = iota
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float16
	BFloat16
	Float32
	Float64
	String
	Record
	Variant
)

var facts = [...]struct {
	name string
	size int
}{
	Invalid: {"invalid", 0}, Bool: {"bool", 1},
	Int8: {"int8", 1}, Int16: {"int16", 2}, Int32: {"int32", 4}, Int64: {"int64", 8},
	Uint8: {"uint8", 1}, Uint16: {"uint16", 2}, Uint32: {"uint32", 4}, Uint64: {"uint64", 8},
	Float16: {"float16", 2}, BFloat16: {"bfloat16", 2}, Float32: {"float32", 4}, Float64: {"float64", 8},
	String: {"string", 0}, Record: {"record", 0}, Variant: {"variant", 0},
}

// String returns the type's name, such as "float32".
func (t DType) String() string {
	if t > Variant {
		t = Invalid
	}
	return facts[t].name
}

// Size returns the bytes in one element, or 0 where that varies.
func (t DType) Size() int {
	if t > Variant {
		return 0
	}
	return facts[t].size
}

// IsInteger reports whether t is a signed or an unsigned integer type.
func (t DType) IsInteger() bool { return Int8 <= t && t <= Uint64 }

// IsUnsigned reports whether t is an unsigned integer type.
func (t DType) IsUnsigned() bool { return Uint8 <= t && t <= Uint64 }

// IsFloat reports whether t is a floating-point type.
func (t DType) IsFloat() bool { return Float16 <= t && t <= Float64 }

// IsHalf reports whether t is one of the two 16-bit floating-point types.
func (t DType) IsHalf() bool { return t == Float16 || t == BFloat16 }

// IsNumber reports whether arithmetic works on t.
func (t DType) IsNumber() bool { return Int8 <= t && t <= Float64 }
