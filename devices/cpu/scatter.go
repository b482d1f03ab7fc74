package cpu

import (
	"math/bits"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

func (host) ScatterAdd(dst, base, indices, updates device.Buffer, width int) {
	if dst.Len() > 0 {
		kernelsOf(dst.DType()).scatterAdd(dst, base, updates, view[int](indices), width)
	}
}

// scatterAdd sums floats in float64, as Reduce does.
func (numbers[T]) scatterAdd(dst, base, updates device.Buffer, indices []int, width int) {
	out, start, in := view[T](dst), view[T](base), view[T](updates)
	switch {
	case width > 1:
		scatterRows(out, start, in, indices, width)
	case isFloat[T]():
		scatterScalars[float64](out, start, in, indices)
	default:
		scatterScalars[T](out, start, in, indices)
	}
}

// scatterScalars sums shares of the updates apart, and then adds up the shares. Their number follows the
// sizes alone, so that results do not depend on the threads, and their sums take less room than the indices.
func scatterScalars[Wide, T dtype.Number](out, base, updates []T, indices []int) {
	n := len(out)
	shares := 1 << bits.Len(uint(min(len(indices)/(4*n), len(indices)/grain(8), 16)/2))
	sums, interrupt := scratch[Wide](shares*n), fault.NewWatch()
	parallel(shares, 1, func(share, _ int) {
		mine := sums[share*n:][:n]
		if share == 0 && base != nil {
			convert(mine, base)
		} else {
			clear(mine)
		}
		end := (share + 1) * len(indices) / shares
		for lo := share * len(indices) / shares; lo < end; lo += grain(8) {
			interrupt.Check()
			addAt(mine, updates[lo:], indices[lo:min(lo+grain(8), end)])
		}
	})
	parallel(n, grain(8), func(lo, hi int) {
		for share := 1; share < shares; share++ {
			arithmetic(device.Add, sums[lo:hi], sums[lo:hi], sums[share*n:][lo:hi])
		}
		convert(out[lo:hi], sums[lo:hi])
	})
}

func addAt[Wide, T dtype.Number](sums []Wide, updates []T, indices []int) {
	updates = updates[:len(indices)]
	for i, index := range indices {
		sums[index] += Wide(updates[i])
	}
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
	serial(len(indices), grain(8), func(lo, hi int) {
		for _, index := range indices[lo:hi] {
			counts[index]++
		}
	})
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
