package cpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// halves implements kernels for the 16-bit floats: it moves their bits, and computes in float32.
// Except in scatterAdd, it is given one task's worth at a time, so the wide copies stay small.
type halves struct{ numbers[uint16] }

func widened(b device.Buffer) device.Buffer {
	if !b.Present() {
		return b
	}
	wide := Device.Alloc(dtype.Float32, b.Len())
	out := view[float32](wide)
	for i, bits := range view[uint16](b) {
		out[i] = dtype.Widen(b.DType(), bits)
	}
	return wide
}

// narrowed fills dst through a float32 buffer, unless it takes the result of a comparison.
func narrowed(dst device.Buffer, compute func(wide device.Buffer)) {
	if !dst.DType().IsHalf() {
		compute(dst)
		return
	}
	wide := Device.Alloc(dtype.Float32, dst.Len())
	compute(wide)
	numbers[float32]{}.convert(dst, wide)
}

func (halves) convert(dst, src device.Buffer) { cast(dst, widened(src), false) }

func (halves) apply(fn device.Func, dst, a, b device.Buffer) {
	narrowed(dst, func(wide device.Buffer) { apply(fn, wide, widened(a), widened(b), false) })
}

func (halves) reduce(kind device.Reduction, dst, src device.Buffer, offsets []int, width int) {
	narrowed(dst, func(wide device.Buffer) { numbers[float32]{}.reduce(kind, wide, widened(src), offsets, width) })
}

func (halves) sumRows(dst, src device.Buffer, rows, offsets []int, width int) {
	Device.Reduce(device.Sum, dst, device.Rows(bufferOf(rows)).Move(width, src), bufferOf(offsets))
}

func (halves) scatterAdd(dst, base, updates device.Buffer, indices []int, width int) {
	narrowed(dst, func(wide device.Buffer) {
		numbers[float32]{}.scatterAdd(wide, widened(base), widened(updates), indices, width)
	})
}

func (halves) accumulate(dst, src device.Buffer, offsets []int, width int) {
	narrowed(dst, func(wide device.Buffer) { numbers[float32]{}.accumulate(wide, widened(src), offsets, width) })
}
