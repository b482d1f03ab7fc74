package cpu

import (
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

//go:noescape
func extremes32(out, src, offsets unsafe.Pointer, sequences int, flip uint64)

//go:noescape
func extremes64(out, src, offsets unsafe.Pointer, sequences int, flip uint64)

func extremes[T dtype.Number](greatest bool, out, in []T, offsets []int, width int) {
	if !vectorized() || !isFloat[T]() || width > 1 {
		extremesGo(greatest, out, in, offsets, width)
		return
	}
	kernel, flip := extremes64, uint64(1<<63)
	if sizeOf[T]() == 4 {
		kernel, flip = extremes32, 1<<63|1<<31
	}
	if greatest {
		flip = 0
	}
	kernel(address(out), address(in), address(offsets), len(out), flip)
}
