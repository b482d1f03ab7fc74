package cpu

import (
	"math/bits"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// kernelIn returns an entry of one of package avx's tables, or nil if the kernels cannot run.
func kernelIn[K any](byDType *[dtype.Float64 + 1]K, t dtype.DType) (kernel K) {
	if avx.Enabled() {
		kernel = byDType[t]
	}
	return kernel
}

// addressIn returns where element i of b is, or where b starts if it is a single element or absent.
func addressIn(b device.Buffer, i int) *byte {
	base, offset := b.Memory()
	if b.Len() > 1 {
		offset += i * b.DType().Size()
	}
	return (*byte)(unsafe.Add(base, offset))
}

// bufferOf is the reverse of view.
func bufferOf[T dtype.Number | int](values []T) device.Buffer {
	return device.NewHostBuffer(&Device, dtypeOf[T](), len(values), unsafe.Pointer(unsafe.SliceData(values)))
}

func dtypeOf[T dtype.Number | int]() dtype.DType {
	doublings := dtype.DType(bits.Len(uint(sizeOf[T]() / 2)))
	switch {
	case isFloat[T]():
		return dtype.Float32 + doublings - 2
	case T(0)-1 < 0:
		return dtype.Int8 + doublings
	}
	return dtype.Uint8 + doublings
}

// fillBy fills dst by calls of a kernel that works as an [avx.Map] does, on n elements from lo on.
// What that leaves goes to its twin.
func fillBy(dst device.Buffer, stream bool, kernel func(lo, n int, stream bool) (at int, hard uint64), twin func(lo, hi int)) {
	for lo := 0; lo < dst.Len(); {
		n, aligned := dst.Len()-lo, true
		if stream {
			if head := int(-uintptr(unsafe.Pointer(addressIn(dst, lo))) % cacheLine); head > 0 {
				n, aligned = min(n, head/dst.DType().Size()), false
			}
		}
		at, hard := kernel(lo, n, stream && aligned)
		if hard == 0 {
			at = n
		}
		for lo += at; hard != 0; {
			easy := bits.TrailingZeros64(hard)
			run := bits.TrailingZeros64(^(hard >> easy))
			twin(lo+easy, lo+easy+run)
			lo, hard = lo+easy+run, hard>>(easy+run)
		}
	}
}

// streams reports whether a result is large enough to be written past the cache.
func streams(dst device.Buffer) bool { return dst.Size() >= streamFrom }

// endTask follows the kernels of a task that may have streamed.
func endTask(stream bool) {
	if stream && avx.Enabled() {
		avx.EndStream()
	}
}
