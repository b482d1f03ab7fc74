package cpu

import (
	"bytes"
	"math"
	"sync"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Scan(dst, lengths device.Buffer) {
	offsets, in, step := view[int](dst), view[int](lengths), grain(8)
	if offsets[0] = 0; len(in) <= 4*step {
		runningSums(offsets[1:], in, 0)
		return
	}
	// Reading the lengths twice costs less than writing the offsets twice.
	tasks := (len(in) + step - 1) / step
	before := make([]int, tasks+1)
	parallel(len(in), step, func(lo, hi int) {
		kernelsOf(dtype.Int64).reduce(device.Sum, bufferOf(before[lo/step+1:][:1]), lengths.Slice(lo, hi), []int{lo, hi}, 1)
	})
	runningSums(before, before, 0)
	parallel(len(in), step, func(lo, hi int) { runningSums(offsets[lo+1:hi+1], in[lo:hi], before[lo/step]) })
}

// runningSums sets each of the ends to sum plus the lengths up to and including its own. The two may be one slice.
func runningSums(ends, lengths []int, sum int) {
	if avx.Enabled() && len(lengths) > 0 {
		avx.Scan(&ends[0], &lengths[0], len(lengths), sum)
		return
	}
	for i, length := range lengths {
		sum += length
		ends[i] = sum
	}
}

func (host) Extent(a, minus device.Buffer) (least, greatest int) {
	values, subtrahends := view[int](a), view[int](minus)
	if len(values) <= grain(8) {
		return extent(values, subtrahends)
	}
	var mu sync.Mutex
	total := [2]int{math.MaxInt, math.MinInt}
	parallel(len(values), grain(8), func(lo, hi int) {
		low, high := extent(values[lo:hi], view[int](minus.Slice(lo, hi)))
		mu.Lock()
		defer mu.Unlock()
		total = [2]int{min(total[0], low), max(total[1], high)}
	})
	return total[0], total[1]
}

func extentGo(values, minus []int) (least, greatest int) {
	least, greatest = math.MaxInt, math.MinInt
	for i, v := range values {
		if minus != nil {
			v -= minus[i]
		}
		least, greatest = min(least, v), max(greatest, v)
	}
	return least, greatest
}

func (host) Partition(dst, mask device.Buffer) int {
	order, flags, step := view[int](dst), view[uint8](mask), grain(8)
	if len(flags) <= step {
		trues := countTrue(flags)
		separate(order, flags, 0, 0, trues)
		return trues
	}
	before := make([]int, (len(flags)+step-1)/step+1) // trues before each task
	parallel(len(flags), step, func(lo, hi int) { before[lo/step+1] = countTrue(flags[lo:hi]) })
	runningSums(before, before, 0)
	trues := before[len(before)-1]
	parallel(len(flags), step, func(lo, hi int) { separate(order, flags[lo:hi], lo, before[lo/step], trues+lo-before[lo/step]) })
	return trues
}

func countTrue(flags []uint8) int { return bytes.Count(flags, []byte{1}) }

// separate writes the positions of flags, counted from first, to order: the trues from yes on, and the others from no on.
func separate(order []int, flags []uint8, first, yes, no int) {
	for i, flag := range flags {
		f := int(flag) // arithmetic, since a branch on a mask is mispredicted half of the time
		order[no+(yes-no)&-f] = first + i
		yes, no = yes+f, no+1-f
	}
}

// Invert runs on one thread, which is what makes the last duplicate win.
func (host) Invert(dst, indices device.Buffer, base int) {
	out, targets := view[int](dst), view[int](indices)
	serial(len(targets), grain(8), func(lo, hi int) {
		for i, target := range targets[lo:hi] {
			out[target] = base + lo + i
		}
	})
}
