package cpu

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Sort(dst, keys device.Buffer, least, greatest int) {
	orderSequences(view[int](dst), view[int](keys), []int{0, keys.Len()}, least, greatest)
}

func (host) SortSequences(dst, keys, offsets device.Buffer, descending bool) {
	all, ready := keys, keys.DType() == dtype.Int64 && !descending
	if !ready {
		all = Device.Alloc(dtype.Int64, keys.Len())
	}
	parallelSorts(offsets, func(bounds []int, from, to int) {
		mine := all.Slice(from, to)
		if !ready {
			parallel(to-from, grain(8), func(lo, hi int) { ordinals(view[int](mine)[lo:hi], keys.Slice(from+lo, from+hi), descending) })
		}
		least, greatest := Device.Extent(mine, device.Buffer{})
		orderSequences(view[int](dst)[from:to], view[int](mine), bounds, least, greatest)
	})
	if !ready {
		release(view[int](all))
	}
}

// parallelSorts shares out the sequences, and gives a long one a call of its own. Each call has some keys.
func parallelSorts(offsets device.Buffer, work func(bounds []int, from, to int)) {
	const cost = 32 // sorting a key takes about as long as moving this many bytes
	all := view[int](offsets)
	some := func(lo, hi int) {
		if all[lo] < all[hi] {
			work(all[lo:hi+1], all[lo], all[hi])
		}
	}
	parallelPieces(all, cost, some, func(s int) { some(s, s+1) })
}

// mostBuckets keeps the counters of a counting sort, and the places that it writes to, in the cache.
const mostBuckets = 1 << 14

// orderSequences fills order with the positions of keys, counted from offsets[0], sorted within each sequence.
func orderSequences(order, keys, offsets []int, least, greatest int) {
	first, span := offsets[0], uint(greatest-least)
	if len(offsets) == 2 && span < uint(min(len(keys)/2, mostBuckets)) {
		countingSort(order, keys, least, int(span)+1, first)
		return
	}
	job := numberSort{placesFor(len(keys)), keys, least}
	dropped := job.excess(uint(bits.Len(span)))
	parallel(len(keys), grain(8), func(lo, hi int) {
		words, shift := order[lo:hi], job.places
		for i, key := range keys[lo:hi] {
			words[i] = int(uint(key-least)>>(dropped&63))<<(shift&63) | (lo + i)
		}
	})
	for s, end := range offsets[1:] {
		words := order[offsets[s]-first : end-first]
		if sortWords(words); dropped > 0 {
			job.settle(words, dropped)
		}
	}
	job.unpack(order, first)
}

// places is how many low bits of a word hold a position. Sorting such words is stable, whatever the method.
// The bits above hold as much of a key as fits; words that tie in them are sorted again by more of it.
type places uint

func placesFor(n int) places { return places(bits.Len(uint(n))) }

func (p places) mask() int { return 1<<(p&63) - 1 }

// excess returns how many of a key's bits do not fit.
func (p places) excess(keyBits uint) uint { return max(keyBits+uint(p), 63) - 63 }

// unpack leaves only the positions, counted from first.
func (p places) unpack(words []int, first int) {
	parallel(len(words), grain(8), func(lo, hi int) {
		part, mask := words[lo:hi], p.mask()
		for i, w := range part {
			part[i] = w&mask + first
		}
	})
}

// nextTie returns the first run of sorted words that differ only in position, and what follows it.
func (p places) nextTie(words []int) (run, rest []int) {
	mask := uint(p.mask())
	for start := 0; start+1 < len(words); start++ {
		if w := words[start]; uint(w^words[start+1]) <= mask {
			end := start + 2
			for end < len(words) && uint(w^words[end]) <= mask {
				end++
			}
			return words[start:end], words[end:]
		}
	}
	return nil, nil
}

// parallelTies cuts many sorted words into parts, none of which divides a tie.
func (p places) parallelTies(words []int, work func(part []int)) {
	cuts := []int{0}
	for at := 0; at < len(words); {
		at = min(at+grain(32), len(words))
		at += sort.SearchInts(words[at:], words[at-1]|p.mask())
		cuts = append(cuts, at)
	}
	parallel(len(cuts)-1, 1, func(k, _ int) { work(words[cuts[k]:cuts[k+1]]) })
}

// eachTie visits the runs of sorted words that differ only in position.
func eachTie[Job interface{ untie(run []int, at uint) }](p places, job Job, words []int, at uint) {
	if len(words) > grain(32) {
		p.parallelTies(words, func(part []int) { eachTieOf(p, job, part, at) })
	} else {
		eachTieOf(p, job, words, at)
	}
}

func eachTieOf[Job interface{ untie(run []int, at uint) }](p places, job Job, words []int, at uint) {
	for run, rest := p.nextTie(words); run != nil; run, rest = p.nextTie(rest) {
		job.untie(run, at)
	}
}

// numberSort is the keys that the positions in its words refer to.
type numberSort struct {
	places
	keys  []int
	least int
}

// settle finishes sorted words that lack the lowest bits of their keys.
func (job *numberSort) settle(words []int, dropped uint) { eachTie(job.places, job, words, dropped) }

func (job *numberSort) untie(run []int, dropped uint) {
	still, mask := job.excess(dropped), job.mask()
	for i, w := range run {
		run[i] = (job.keys[w&mask]-job.least)&(1<<(dropped&63)-1)>>(still&63)<<(job.places&63) | w&mask
	}
	if !slices.IsSorted(run) { // as it is when the keys are equal
		sortWords(run)
	}
	if still > 0 {
		job.settle(run, still)
	}
}

// countingSort orders keys that take few values, from least up.
func countingSort(order, keys []int, least, buckets, first int) {
	step := max(grain(4), 16*buckets)
	counts := scratch[int]((len(keys) + step - 1) / step * buckets)
	parallel(len(keys), step, func(lo, hi int) {
		mine := counts[lo/step*buckets:][:buckets]
		clear(mine)
		for _, key := range keys[lo:hi] {
			mine[key-least]++
		}
	})
	placed := 0
	for bucket := range buckets {
		for i := bucket; i < len(counts); i += buckets {
			counts[i], placed = placed, placed+counts[i]
		}
	}
	parallel(len(keys), step, func(lo, hi int) {
		next, position := counts[lo/step*buckets:][:buckets], first+lo
		for i, key := range keys[lo:hi] {
			order[next[key-least]] = position + i
			next[key-least]++
		}
	})
	release(counts)
}
