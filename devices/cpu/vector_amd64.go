package cpu

import (
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
)

func vectorized() bool { return avx.Active == avx.AVX512 }

func address[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }
