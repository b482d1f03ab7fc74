package cpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) ScatterAdd(dst, base, indices, updates device.Buffer, width int) {
	if dst.Len() > 0 {
		kernelsOf(dst.DType()).scatterAdd(dst, base, updates, view[int](indices), width)
	}
}

// scatterAdd adds each row's updates in their given order, and floats in float64, as Reduce does.
func (numbers[T]) scatterAdd(dst, base, updates device.Buffer, indices []int, width int) {
	out, start, in := view[T](dst), view[T](base), view[T](updates)
	switch {
	case width > 1:
		scatterRows(out, start, in, indices, width)
	case dst.DType() == dtype.Float32:
		sums := scratch[float64](len(out))
		scatterScalars(sums, start, in, indices)
		parallel(len(out), grain(8), func(lo, hi int) { convert(out[lo:hi], sums[lo:hi]) })
	default:
		scatterScalars(out, start, in, indices)
	}
}

func scatterScalars[Wide, T dtype.Number](sums []Wide, base, updates []T, indices []int) {
	if base == nil {
		clear(sums)
	} else {
		parallel(len(sums), grain(8), func(lo, hi int) { convert(sums[lo:hi], base[lo:hi]) })
	}
	serial(len(indices), grain(8), func(lo, hi int) {
		values := updates[lo:hi]
		for i, index := range indices[lo:hi] {
			sums[index] += Wide(values[i])
		}
	})
}

// scatterRows groups the updates by target, so that each row of the result is summed in registers and
// written once, by whichever thread.
func scatterRows[T dtype.Number](out, base, updates []T, indices []int, width int) {
	offsets, order := group(indices, len(out)/width)
	parallelSequences(offsets, width*sizeOf[T](), func(lo, hi int) {
		job := sumJob[T]{src: updates, offsets: offsets[lo : hi+1], width: width, order: order[offsets[lo]:]}
		if base != nil {
			job.base = base[lo*width : hi*width]
		}
		job.sum(out[lo*width : hi*width])
	})
}

// group returns the positions of indices, in sequences of equal index.
func group(indices []int, targets int) (offsets, order []int) {
	offsets, order = scratch[int](targets+2), scratch[int](len(indices)+lookAhead)
	clear(offsets)
	clear(order[len(indices):])
	// Counting two places up leaves the offsets in place once each cursor has crossed its sequence.
	counts, cursors := offsets[2:], offsets[1:]
	for _, index := range indices {
		counts[index]++
	}
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
	serial(len(indices), grain(8), func(lo, hi int) {
		for i, index := range indices[lo:hi] {
			order[cursors[index]] = lo + i
			cursors[index]++
		}
	})
	return offsets[:targets+1], order
}
