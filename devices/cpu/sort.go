package cpu

import (
	"math/bits"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// digitBits keeps the counters of a pass, and the places that it writes to, in the first-level cache.
const digitBits = 11

func (host) Sort(dst, keys device.Buffer, least, greatest int) {
	radixSort(view[int](dst), view[int](keys), least, greatest)
}

// radixSort is a single counting pass for the lengths of real sequences.
func radixSort(order, values []int, least, greatest int) {
	width := max(bits.Len(uint(greatest-least)), 1)
	most := min(digitBits, bits.Len(uint(len(order)))+1)
	passes := (width + most - 1) / most
	digit := (width + passes - 1) / passes

	// The passes alternate between two slices, and the last must write to order.
	targets := [2][]int{order}
	if passes > 1 {
		targets[1] = scratch[int](len(order))
	}
	var previous []int
	for pass := range passes {
		target := targets[(passes-1-pass)%2]
		sortByDigit(target, previous, values, least, uint(pass*digit), 1<<digit)
		previous = target
	}
}

// sortByDigit stably orders the positions in from, or all positions if it is nil, by one digit of their keys.
func sortByDigit(to, from, keys []int, least int, shift uint, buckets int) {
	step := grain(4)
	counts := make([]int, (len(to)+step-1)/step*buckets)
	digitAt := func(i int) (position, digit int) {
		if from != nil {
			i = from[i]
		}
		return i, int(uint(keys[i]-least)>>(shift&63)) & (buckets - 1)
	}
	parallel(len(to), step, func(lo, hi int) {
		mine := counts[lo/step*buckets:][:buckets]
		for i := lo; i < hi; i++ {
			_, digit := digitAt(i)
			mine[digit]++
		}
	})
	placed := 0
	for digit := range buckets {
		for i := digit; i < len(counts); i += buckets {
			counts[i], placed = placed, placed+counts[i]
		}
	}
	parallel(len(to), step, func(lo, hi int) {
		next := counts[lo/step*buckets:][:buckets]
		for i := lo; i < hi; i++ {
			position, digit := digitAt(i)
			to[next[digit]] = position
			next[digit]++
		}
	})
}
