package cpu

import (
	"math"
	"slices"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Reduce(kind device.Reduction, dst, src, offsets device.Buffer) {
	if dst.Len() == 0 {
		return
	}
	bounds := view[int](offsets)
	width := dst.Len() / (len(bounds) - 1)
	cost := width * dst.DType().Size()
	if cost >= cacheLine {
		cost /= 4 // wide rows are prefetched from far ahead, which only a longer task repays
	}
	if oneTask(bounds, cost) {
		kernelsOf(dst.DType()).reduce(kind, dst, src, bounds, width)
		return
	}
	parallelPieces(bounds, cost, func(lo, hi int) {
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

// reduce is given the rows from offsets[0] on.
func (numbers[T]) reduce(kind device.Reduction, dst, src device.Buffer, offsets []int, width int) {
	foldJob[T]{kind: kind, src: view[T](src), offsets: offsets, width: width}.fold(view[T](dst))
}

func (host) SumRows(dst, src, indices, offsets device.Buffer, width int) {
	if dst.Len() > 0 {
		kernelsOf(dst.DType()).sumRows(dst, src, view[int](indices), view[int](offsets), width)
	}
}

func (numbers[T]) sumRows(dst, src device.Buffer, rows, offsets []int, width int) {
	out, in := view[T](dst), view[T](src)
	parallelSequences(offsets, width*sizeOf[T](), func(lo, hi int) {
		foldJob[T]{src: in, offsets: offsets[lo : hi+1], width: width, order: rows[offsets[lo]:]}.fold(out[lo*width : hi*width])
	})
}

// foldJob reduces the rows of each sequence.
type foldJob[T dtype.Number] struct {
	kind    device.Reduction
	src     []T
	offsets []int // counted from offsets[0]
	width   int
	order   []int // for a sum: if not nil, the sequences hold these rows of src
	base    []T   // for a sum: if not nil, what each starts from
}

func (job foldJob[T]) fold(out []T) {
	family, sequences := job.kind, len(job.offsets)-1
	if job.kind == device.Mean || job.kind == device.SqrtN {
		family = device.Sum
	}
	scalars, rows := kernelIn(&avx.ScalarFolds[family], dtypeOf[T]()), kernelIn(&avx.RowFolds[family], dtypeOf[T]())
	switch {
	case scalars != nil && job.width == 1 && job.order == nil && job.base == nil:
		clear(out[:sequences])
		scalars(start(out), start(job.src), &job.offsets[0], sequences, uint8(job.kind))
	case rows != nil:
		rows(start(out), start(job.src), start(job.base), &job.offsets[0], unsafe.SliceData(job.order), len(job.order), sequences, job.width, uint8(job.kind))
	case family != device.Sum:
		extremes(family == device.Greatest, out, job.src, job.offsets, job.width)
	case isFloat[T]():
		sumIn[float64](job, out)
	default:
		sumIn[T](job, out)
	}
}

func extremes[T dtype.Number](greatest bool, out, in []T, offsets []int, width int) {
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

// sumIn accumulates in the type Wide.
func sumIn[Wide, T dtype.Number](job foldJob[T], out []T) {
	sums, first := make([]Wide, job.width), job.offsets[0]
	for s := range len(job.offsets) - 1 {
		lo, hi := job.offsets[s]-first, job.offsets[s+1]-first
		if job.width == 1 && job.order == nil && job.base == nil {
			var sum Wide
			for _, v := range job.src[lo:hi] {
				sum += Wide(v)
			}
			if job.kind != device.Sum {
				sum /= Wide(divisor(job.kind, hi-lo))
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
		if job.kind != device.Sum {
			combine(device.Div, sums, sums, []Wide{Wide(divisor(job.kind, hi-lo))})
		}
		convert(out[s*job.width:], sums)
	}
}
