package device

import (
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Buffer is a flat run of elements on a device. The zero Buffer is absent.
//
// It is four words, the most that the compiler keeps in registers.
type Buffer struct {
	dev    *Backend
	memory unsafe.Pointer // keeps the allocation alive: the bytes themselves on the CPU, else the back end's handle
	offset int            // in bytes
	count  int            // the number of elements, above a byte for their dtype and inHost
}

// inHost marks memory that Go can address, so that one element is read or written without a call to the device.
const inHost = 0x80

// NewBuffer wraps an allocation. Only back ends call it.
func NewBuffer(dev *Backend, t dtype.DType, n int, memory unsafe.Pointer) Buffer {
	return Buffer{dev: dev, memory: memory, count: n<<8 | int(t)}
}

// NewHostBuffer is [NewBuffer] for memory that points to the elements themselves.
func NewHostBuffer(dev *Backend, t dtype.DType, n int, memory unsafe.Pointer) Buffer {
	return NewBuffer(dev, t|inHost, n, memory)
}

// Absent returns a buffer that holds nothing but knows its device.
func Absent(dev Backend) Buffer { return Buffer{dev: &dev} }

// Absent returns a buffer that holds nothing, on b's device.
func (b Buffer) Absent() Buffer { return Buffer{dev: b.dev} }

// Present reports whether b is a buffer at all; an empty one is.
func (b Buffer) Present() bool { return b.count != 0 }

// Device returns where b lives, or nil for the zero Buffer.
func (b Buffer) Device() Backend {
	if b.dev == nil {
		return nil
	}
	return *b.dev
}

// DType returns the type of the elements.
func (b Buffer) DType() dtype.DType { return dtype.DType(b.count &^ inHost) }

// Len returns the number of elements.
func (b Buffer) Len() int { return b.count >> 8 }

// Size returns the number of bytes.
func (b Buffer) Size() int { return b.Len() * b.DType().Size() }

// Memory returns what [NewBuffer] was given, and how many bytes into it b starts.
func (b Buffer) Memory() (memory unsafe.Pointer, offset int) { return b.memory, b.offset }

// Slice returns a view of elements [lo, hi). An absent buffer stays absent.
func (b Buffer) Slice(lo, hi int) Buffer {
	if b.Present() {
		if lo < 0 || lo > hi || hi > b.Len() {
			panic("device: slice out of range")
		}
		b.offset += lo * b.DType().Size()
		b.count = (hi-lo)<<8 | b.count&0xff
	}
	return b
}

// Starts returns offsets without the last: where each sequence starts.
func (b Buffer) Starts() Buffer { return b.Slice(0, b.Len()-1) }

// Ends returns offsets without the first: where each sequence ends.
func (b Buffer) Ends() Buffer { return b.Slice(1, b.Len()) }

// Int reads one element of an Int64 buffer.
func (b Buffer) Int(i int) int { return Get[int](b, i) }

// To returns b on another device.
func (b Buffer) To(dev Backend) Buffer {
	switch {
	case !b.Present():
		return Absent(dev)
	case b.Device() == dev:
		return b
	}
	return UploadBytes(dev, b.DType(), Download[byte](b))
}

// Get reads element i. T has the layout of b's dtype.
func Get[T dtype.Element](b Buffer, i int) T {
	if b = b.Slice(i, i+1); b.count&inHost != 0 {
		return *(*T)(unsafe.Add(b.memory, b.offset))
	}
	var v [1]T
	b.Device().Read(Bytes(v[:]), b)
	return v[0]
}

// Download copies b's bytes into a new slice.
func Download[T dtype.Element](b Buffer) []T {
	values := make([]T, b.Size()/int(unsafe.Sizeof(*new(T))))
	b.Device().Read(Bytes(values), b)
	return values
}

// Upload copies values to a device.
func Upload[T dtype.Element](dev Backend, values ...T) Buffer {
	return UploadBytes(dev, dtype.Of(reflect.TypeFor[T]()), Bytes(values))
}

// UploadBytes copies elements of dtype t to a device.
func UploadBytes(dev Backend, t dtype.DType, data []byte) Buffer {
	b := dev.Alloc(t, len(data)/t.Size())
	dev.Write(b, data)
	return b
}

// Bytes views the memory of values.
func Bytes[T dtype.Element](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// Product multiplies two sizes, refusing a result that no device could hold.
func Product(a, b int) int {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if hi != 0 || lo >= 1<<59 {
		panic(fault.Op("").Errorf("out of memory: the result would have %d × %d elements", a, b))
	}
	return int(lo)
}

// OutOfMemory is the error for an allocation that a device has no room for.
func OutOfMemory(dev Info, size int) *fault.Error {
	return fault.Op("").Errorf("out of memory: no room for another %s on %s, which has %s in all",
		fault.Bytes(size), dev.Name(), fault.Bytes(dev.Memory()))
}
