package device

import (
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Export is [Download] for a slice that a user gets, which may be large. On the CPU its memory comes from the pool,
// so it need not be cleared first, and returns there once nothing refers to it.
func Export[T dtype.Element](b Buffer) []T {
	const pooledFrom = 64 << 10
	if b.count&inHost == 0 || b.Size() < pooledFrom {
		return Download[T](b)
	}
	twin := b.Device().Alloc(b.DType(), b.Len())
	values := unsafe.Slice((*T)(unsafe.Add(twin.memory, twin.offset)), b.Len())
	b.Device().Read(Bytes(values), b)
	return values
}
