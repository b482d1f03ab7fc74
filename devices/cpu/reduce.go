package cpu

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Reduce(kind device.Reduction, dst, src, offsets device.Buffer) {
	if dst.Len() == 0 {
		return
	}
	bounds := view[int](offsets)
	width := dst.Len() / (len(bounds) - 1)
	parallelSequences(bounds, width*dst.DType().Size(), func(lo, hi int) {
		rows := src.Slice(bounds[lo]*width, bounds[hi]*width)
		kernelsOf(dst.DType()).reduce(kind, dst.Slice(lo*width, hi*width), rows, bounds[lo:hi+1], width)
	})
}

func (numbers[T]) reduce(kind device.Reduction, dst, src device.Buffer, offsets []int, width int) {
	out, in := view[T](dst), view[T](src)
	if kind == device.Greatest || kind == device.Least {
		extremes(kind == device.Greatest, out, in, offsets, width)
		return
	}
	sumJob[T]{src: in, offsets: offsets, width: width}.sum(out)
	if kind == device.Sum {
		return
	}
	for s := range len(offsets) - 1 {
		divisor := float64(max(offsets[s+1]-offsets[s], 1))
		if kind == device.SqrtN {
			divisor = math.Sqrt(divisor)
		}
		for i := s * width; i < (s+1)*width; i++ {
			out[i] = T(float64(out[i]) / divisor)
		}
	}
}

func extremesGo[T dtype.Number](greatest bool, out, in []T, offsets []int, width int) {
	fn := device.Min
	if greatest {
		fn = device.Max
	}
	for s := range len(offsets) - 1 {
		best, rows := out[s*width:][:width], in[(offsets[s]-offsets[0])*width:(offsets[s+1]-offsets[0])*width]
		switch {
		case len(rows) == 0:
			clear(best)
		case width > 1:
			for rows = rows[copy(best, rows):]; len(rows) > 0; rows = rows[width:] {
				arithmetic(fn, best, best, rows[:width])
			}
		case fn == device.Max:
			best[0] = slices.Max(rows)
		default:
			best[0] = slices.Min(rows)
		}
	}
}

// sumJob adds up the rows of each sequence.
type sumJob[T dtype.Number] struct {
	src     []T
	offsets []int // counted from offsets[0]
	width   int
	order   []int // if not nil, the sequences hold these rows of src; lookAhead more follow the last
	base    []T   // if not nil, what each sum starts from
}

// lookAhead is how many rows ahead a sum prefetches.
const lookAhead = 12

// sumGo accumulates floats in float64, and integers in their own type.
func (job sumJob[T]) sumGo(out []T) {
	if isFloat[T]() {
		sumIn[float64](job, out)
	} else {
		sumIn[T](job, out)
	}
}

func sumIn[Wide, T dtype.Number](job sumJob[T], out []T) {
	sums, first := make([]Wide, job.width), job.offsets[0]
	for s := range len(job.offsets) - 1 {
		lo, hi := job.offsets[s]-first, job.offsets[s+1]-first
		if job.width == 1 && job.order == nil {
			var sum Wide
			for _, v := range job.src[lo:hi] {
				sum += Wide(v)
			}
			out[s] = T(sum)
			continue
		}
		if job.base == nil {
			clear(sums)
		} else {
			convert(sums, job.base[s*job.width:][:job.width])
		}
		for j := lo; j < hi; j++ {
			row := j
			if job.order != nil {
				row = job.order[j]
			}
			for i, v := range job.src[row*job.width:][:len(sums)] {
				sums[i] += Wide(v)
			}
		}
		convert(out[s*job.width:], sums)
	}
}
