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
	parallelPieces(bounds, width*dst.DType().Size(), func(lo, hi int) {
		rows := src.Slice(bounds[lo]*width, bounds[hi]*width)
		kernelsOf(dst.DType()).reduce(kind, dst.Slice(lo*width, hi*width), rows, bounds[lo:hi+1], width)
	}, func(s int) {
		reduceLong(kind, dst.Slice(s*width, (s+1)*width), src.Slice(bounds[s]*width, bounds[s+1]*width))
	})
}

// reduceLong folds the pieces of one sequence apart, and then folds their results.
func reduceLong(kind device.Reduction, dst, src device.Buffer) {
	width, t, step := dst.Len(), dst.DType(), kind
	rows, piece := src.Len()/width, pieceRows(dst.Size())
	if kind == device.Mean || kind == device.SqrtN {
		step = device.Sum
	}
	if t.IsHalf() {
		t = dtype.Float32
	}
	pieces := (rows + piece - 1) / piece
	partial, result := Device.Alloc(t, pieces*width), Device.Alloc(t, width)
	parallel(rows, piece, func(lo, hi int) {
		part := device.Cast(src.Slice(lo*width, hi*width), t)
		kernelsOf(t).reduce(step, partial.Slice(lo/piece*width, (lo/piece+1)*width), part, []int{lo, hi}, width)
	})
	kernelsOf(t).reduce(step, result, partial, []int{0, pieces}, width)
	if kind != step {
		Device.Map(device.Div, result, result, device.FromBits(Device, t, dtype.FloatBits(t, divisor(kind, rows))))
	}
	Device.Cast(dst, result)
}

// divisor is what Mean or SqrtN divides the sum of n rows by.
func divisor(kind device.Reduction, n int) float64 {
	if kind == device.SqrtN {
		return math.Sqrt(float64(max(n, 1)))
	}
	return float64(max(n, 1))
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
		by := divisor(kind, offsets[s+1]-offsets[s])
		for i := s * width; i < (s+1)*width; i++ {
			out[i] = T(float64(out[i]) / by)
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
