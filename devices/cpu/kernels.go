package cpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// kernels is the plain Go loops that depend on the element type.
type kernels interface {
	take(dst device.Buffer, sources []device.Buffer, runs device.Runs)
	choose(dst, mask, yes, no device.Buffer)
	copyBlock(dst, src device.Buffer, block device.Block)
	sumRows(dst, src device.Buffer, rows, offsets []int, width int)
	convert(dst, src device.Buffer)
	apply(fn device.Func, dst, a, b device.Buffer)
	expand(dst, rows device.Buffer, offsets []int, width int)
	reduce(kind device.Reduction, dst, src device.Buffer, offsets []int, width int)
	accumulate(dst, src device.Buffer, offsets []int, width int)
	scatterAdd(dst, base, updates device.Buffer, indices []int, width int)
}

// numbers implements kernels for the dtype that T holds.
type numbers[T dtype.Number] struct{}

func kernelsOf(t dtype.DType) kernels {
	switch t {
	case dtype.Int8:
		return numbers[int8]{}
	case dtype.Int16:
		return numbers[int16]{}
	case dtype.Int32:
		return numbers[int32]{}
	case dtype.Int64:
		return numbers[int64]{}
	case dtype.Bool, dtype.Uint8:
		return numbers[uint8]{}
	case dtype.Uint16:
		return numbers[uint16]{}
	case dtype.Uint32:
		return numbers[uint32]{}
	case dtype.Uint64:
		return numbers[uint64]{}
	case dtype.Float16, dtype.BFloat16:
		return halves{}
	case dtype.Float32:
		return numbers[float32]{}
	case dtype.Float64:
		return numbers[float64]{}
	}
	panic(unsupported("kernels", t))
}

func isFloat[T dtype.Number | int]() bool { return T(1)/2 != 0 }
