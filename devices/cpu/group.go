package cpu

import (
	"math/bits"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

func (host) Group(dst, offsets, keys device.Buffer) {
	countingSort(view[int](dst), view[int](offsets), view[int](keys), 0, 0)
}

// countingSort fills order with the positions of keys, counted from first, in a sequence of offsets for each
// value from least up.
func countingSort(order, offsets, keys []int, least, first int) {
	// Writing to more places than this at once thrashes the cache, so more take a second round.
	const streamBits = 9
	buckets := len(offsets) - 1
	if offsets[0] = 0; len(keys) <= grain(4) {
		countAndPlace(order, offsets[1:], keys, least, first)
		return
	}
	fine, p := uint(max(bits.Len(uint(buckets-1)), streamBits)-streamBits), placesFor(first+len(keys))
	coarse := deal(order, keys, least, first, (buckets-1)>>fine+1, fine, p)
	if fine == 0 {
		copy(offsets, coarse)
		return
	}
	parallelSequences(coarse, 16, func(lo, hi int) {
		for c := lo; c < hi; c++ {
			part, words := order[coarse[c]:coarse[c+1]], scratch[int](coarse[c+1]-coarse[c])
			copy(words, part)
			placeWords(part, offsets[1:][c<<fine:min((c+1)<<fine, buckets)], words, p, coarse[c])
			release(words)
		}
	})
}

// startsOf turns counts into where their buckets start.
func startsOf(counts []int, first int) {
	for i, count := range counts {
		counts[i], first = first, first+count
	}
}

// countAndPlace is countingSort on one thread. The cursors of the buckets come to rest at their ends.
func countAndPlace(order, ends, keys []int, least, first int) {
	clear(ends)
	countBuckets(ends, keys, least, 0)
	startsOf(ends, 0)
	for i, key := range keys {
		at := ends[key-least]
		order[at], ends[key-least] = first+i, at+1
	}
}

// placeWords is countAndPlace for keys above their positions, in a part of an order that begins at start.
func placeWords(part, ends, words []int, p places, start int) {
	clear(ends)
	for _, w := range words {
		ends[w>>(p&63)]++
	}
	startsOf(ends, start)
	for _, w := range words {
		at := ends[w>>(p&63)]
		part[at-start], ends[w>>(p&63)] = w&p.mask(), at+1
	}
}

// deal sorts by all but the fine bits of the keys, which it leaves above each position. It returns the offsets of its buckets.
func deal(words, keys []int, least, first, buckets int, fine uint, p places) (offsets []int) {
	step := max(grain(4), len(keys)/64)
	cursors := make([]int, (len(keys)+step-1)/step*buckets)
	parallel(len(keys), step, func(lo, hi int) { countBuckets(cursors[lo/step*buckets:][:buckets], keys[lo:hi], least, fine) })
	offsets = make([]int, buckets+1)
	for bucket := range buckets {
		placed := offsets[bucket]
		for i := bucket; i < len(cursors); i += buckets {
			cursors[i], placed = placed, placed+cursors[i]
		}
		offsets[bucket+1] = placed
	}
	parallel(len(keys), step, func(lo, hi int) {
		dealPart(words, cursors[lo/step*buckets:][:buckets], keys[lo:hi], least, first+lo, fine, p)
	})
	return offsets
}

func dealPart(words, cursors, keys []int, least, first int, fine uint, p places) {
	fineMask, above := 1<<(fine&63)-1, p.mask()+1
	for i, key := range keys {
		bucket := (key - least) >> (fine & 63)
		at := cursors[bucket]
		words[at], cursors[bucket] = (key-least)&fineMask*above+first+i, at+1
	}
}
