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
	sums, at, step, interrupt := make([]Wide, width), 0, grain(width*sizeOf[T]())*width, fault.NewWatch()
	for _, end := range offsets[1:] {
		var sum Wide
		if width > 1 {
			clear(sums)
		}
		for end = (end - offsets[0]) * width; at < end; {
			interrupt.Check() // one sequence may be the whole job
			next := min(at+step, end)
			if width == 1 {
				sum = accumulateScalars(out[at:next], in[at:next], sum)
			} else {
				accumulateRows(out[at:next], in[at:next], sums)
			}
			at = next
		}
	}
}

func accumulateScalars[Wide, T dtype.Number](out, in []T, sum Wide) Wide {
	for i, v := range in {
		sum += Wide(v)
		out[i] = T(sum)
	}
	return sum
}

func accumulateRows[Wide, T dtype.Number](out, in []T, sums []Wide) {
	for ; len(in) > 0; out, in = out[len(sums):], in[len(sums):] {
		row := out[:len(sums)]
		for i, v := range in[:len(sums)] {
			sums[i] += Wide(v)
			row[i] = T(sums[i])
		}
	}
}
