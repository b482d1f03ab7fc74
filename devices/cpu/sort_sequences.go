package cpu

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) SortSequences(dst, keys, offsets device.Buffer, descending bool) {
	const cost = 64 // sorting a key takes about as long as moving this many bytes
	order, bounds := view[int](dst), view[int](offsets)
	parallelSequences(bounds, cost, func(lo, hi int) {
		from, to := bounds[lo], bounds[hi]
		kernelsOf(keys.DType()).sortSequences(order[from:to], keys.Slice(from, to), bounds[lo:hi+1], descending)
	})
}

// fewKeys is the length up to which ranking every key against the others beats sorting them.
const fewKeys = 24

func (numbers[T]) sortSequences(order []int, keys device.Buffer, offsets []int, descending bool) {
	values, ordinals := view[T](keys), scratch[int](keys.Len())
	parallel(len(values), grain(8), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if ordinals[i] = ordinal(values[i]); descending {
				ordinals[i] = ^ordinals[i]
			}
		}
	})
	for s, start := range offsets[:len(offsets)-1] {
		lo, hi := start-offsets[0], offsets[s+1]-offsets[0]
		if hi-lo <= fewKeys {
			rankAll(order[lo:hi], ordinals[lo:hi], start)
			continue
		}
		least, greatest := extent(ordinals[lo:hi], nil)
		radixSort(order[lo:hi], ordinals[lo:hi], least, greatest)
		arithmetic(device.Add, order[lo:hi], order[lo:hi], offsets[s:s+1])
	}
}

// ordinal returns an int that sorts as key does.
func ordinal[T dtype.Number](key T) int {
	var zero T
	switch {
	case !isFloat[T]() && zero-1 > 0:
		return int(key) ^ math.MinInt
	case !isFloat[T]():
		return int(key)
	case math.IsNaN(float64(key)):
		return math.MaxInt >> (64 - 8*sizeOf[T]())
	}
	bits := int(math.Float64bits(float64(key)))
	magnitude := bits & math.MaxInt
	if sizeOf[T]() == 4 { // half as many radix passes
		magnitude = int(math.Float32bits(float32(key)) & math.MaxInt32)
	}
	sign := bits >> 63
	return (magnitude ^ sign) - sign
}

// rankAll places each key by counting those before it, with no branch to mispredict.
func rankAll(order, keys []int, first int) {
	for i, key := range keys {
		rank := 0
		for _, other := range keys[:i] {
			if other <= key {
				rank++
			}
		}
		for _, other := range keys[i+1:] {
			if other < key {
				rank++
			}
		}
		order[rank] = first + i
	}
}
