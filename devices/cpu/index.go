package cpu

import (
	"bytes"
	"math"
	"sync"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

func (host) Scan(dst, lengths device.Buffer) {
	scan(view[int](dst), [2][]int{view[int](dst), view[int](lengths)}, func(job [2][]int, lo, hi int) {
		sum, ends := 0, job[0][lo+1:hi+1]
		for i, length := range job[1][lo:hi] {
			sum += length
			ends[i] = sum
		}
	})
}

// scan completes offsets, given a function that fills offsets[lo+1:hi+1] as if offsets[lo] were 0.
func scan[Job any](offsets []int, job Job, local func(job Job, lo, hi int)) {
	n, step := len(offsets)-1, grain(16)
	offsets[0] = 0
	share(n, step, job, local)
	if n <= step {
		return
	}
	carries := make([]int, (n+step-1)/step)
	for task := 1; task < len(carries); task++ {
		carries[task] = carries[task-1] + offsets[task*step]
	}
	parallel(n, step, func(lo, hi int) {
		ends := offsets[lo+1 : hi+1]
		arithmetic(device.Add, ends, ends, carries[lo/step:][:1])
	})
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
	for task := 1; task < len(before); task++ {
		before[task] += before[task-1]
	}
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
