package cpu

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// vectorized selects the assembly. Its masked loads and stores touch no byte outside their slices.
var vectorized = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasBMI2

const cacheLine = 64

func address[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

//go:noescape
func extentAVX512(values, minus unsafe.Pointer, n int) (least, greatest int)

func extent(values, minus []int) (least, greatest int) {
	if !vectorized {
		return extentGo(values, minus)
	}
	return extentAVX512(address(values), address(minus), len(values))
}
