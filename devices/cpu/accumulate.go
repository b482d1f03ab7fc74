package cpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

func (host) Accumulate(dst, src, offsets device.Buffer, width int) {
	if dst.Len() == 0 {
		return
	}
	bounds := view[int](offsets)
	parallelSequences(bounds, width*dst.DType().Size(), func(lo, hi int) {
		from, to := bounds[lo]*width, bounds[hi]*width
		kernelsOf(dst.DType()).accumulate(dst.Slice(from, to), src.Slice(from, to), bounds[lo:hi+1], width)
	})
}

func (numbers[T]) accumulate(dst, src device.Buffer, offsets []int, width int) {
	if isFloat[T]() {
		accumulateIn[float64](view[T](dst), view[T](src), offsets, width)
	} else {
		accumulateIn[T](view[T](dst), view[T](src), offsets, width)
	}
}

func accumulateIn[Wide, T dtype.Number](out, in []T, offsets []int, width int) {
	sums, at, interrupt := make([]Wide, width), 0, fault.NewWatch()
	for _, end := range offsets[1:] {
		clear(sums)
		for ; at < (end-offsets[0])*width; at += width {
			interrupt.Check() // one sequence may be the whole job
			for i, v := range in[at:][:width] {
				sums[i] += Wide(v)
				out[at+i] = T(sums[i])
			}
		}
	}
}
