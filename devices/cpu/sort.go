package cpu

import (
	"math/bits"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Sort(dst, keys device.Buffer, least, greatest int) {
	orderSequences(view[int](dst), view[int](keys), []int{0, keys.Len()}, least, greatest)
}

func (host) SortSequences(dst, keys, offsets device.Buffer, descending bool) {
	job := ordering{view[int](dst), keys, keys, descending}
	if keys.DType() != dtype.Int64 || descending {
		job.ordinals = Device.Alloc(dtype.Int64, keys.Len())
	}
	shareSorts(offsets, job, ordering.sort)
	if job.ordinals != keys {
		release(view[int](job.ordinals))
	}
}

// ordering is a call of SortSequences. Some keys are their own ordinals.
type ordering struct {
	order          []int
	keys, ordinals device.Buffer
	descending     bool
}

func (o ordering) sort(bounds []int, from, to int) {
	if o.keys, o.ordinals = o.keys.Slice(from, to), o.ordinals.Slice(from, to); o.ordinals != o.keys {
		share(to-from, grain(8), o, ordering.fillOrdinals)
	}
	least, greatest := Device.Extent(o.ordinals, device.Buffer{})
	orderSequences(o.order[from:to], view[int](o.ordinals), bounds, least, greatest)
}

func (o ordering) fillOrdinals(lo, hi int) {
	ordinals(view[int](o.ordinals)[lo:hi], o.keys.Slice(lo, hi), o.descending)
}

// shareSorts shares out the sequences, and gives a long one a call of its own. Each call has some keys.
func shareSorts[Job any](offsets device.Buffer, job Job, work func(job Job, bounds []int, from, to int)) {
	const cost = 32 // sorting a key takes about as long as moving this many bytes
	all := view[int](offsets)
	if n := all[len(all)-1]; n > 0 && (len(all) == 2 || n+len(all) <= grain(cost)) {
		work(job, all, 0, n)
		return
	}
	bound := job
	some := func(lo, hi int) {
		if all[lo] < all[hi] {
			work(bound, all[lo:hi+1], all[lo], all[hi])
		}
	}
	parallelPieces(all, cost, some, func(s int) { some(s, s+1) })
}

// orderSequences fills order with the positions of keys, counted from offsets[0], sorted within each sequence.
func orderSequences(order, keys, offsets []int, least, greatest int) {
	first, span := offsets[0], uint(greatest-least)
	if len(offsets) == 2 && span < uint(len(keys)/2) {
		buckets := scratch[int](int(span) + 2)
		countingSort(order, buckets, keys, least, first)
		release(buckets)
		return
	}
	job, width := numberSort{placesFor(len(keys)), order, keys, least, 0}, uint(bits.Len(span))
	if job.dropped = job.excess(width); job.dropped > 0 && len(keys) > 64*grain(4) {
		job.dropped = job.packSqueezed(width)
	} else {
		share(len(keys), grain(8), job, numberSort.pack)
	}
	var ties *numberSort
	if job.dropped > 0 {
		ties = new(job)
	}
	for s, end := range offsets[1:] {
		words := order[offsets[s]-first : end-first]
		if sortWords(words); ties != nil {
			job.eachTie(ties, words, int(job.dropped))
		}
	}
	job.unpack(order, first)
}

// numberSort makes words of numbers, which may lose their lowest bits.
type numberSort struct {
	places
	words, keys []int
	least       int
	dropped     uint
}

func (job numberSort) pack(lo, hi int) {
	words := job.words[lo:hi]
	for i, key := range job.keys[lo:hi] {
		words[i] = int(uint(key-job.least)>>(job.dropped&63))<<(job.places&63) | (lo + i)
	}
}

// packSqueezed leaves out the stretches of the range that no key is in, as are most exponents of floats. Among
// millions of keys, the bits that this saves spare most of the ties. It returns how many it still dropped.
func (job numberSort) packSqueezed(width uint) (dropped uint) {
	const stretchBits = 12
	var used [1 << stretchBits]atomic.Bool
	low := (width - stretchBits) & 63
	parallel(len(job.keys), grain(8), func(lo, hi int) {
		for _, key := range job.keys[lo:hi] {
			if flag := &used[uint(key-job.least)>>low]; !flag.Load() {
				flag.Store(true)
			}
		}
	})
	var starts [len(used)]uint
	count := uint(0)
	for i := range used {
		starts[i] = count << low
		count += uint(bit(used[i].Load()))
	}
	dropped = job.excess(low + uint(bits.Len(count-1)))
	parallel(len(job.keys), grain(8), func(lo, hi int) {
		words, shift := job.words[lo:hi], dropped&63
		for i, key := range job.keys[lo:hi] {
			v := uint(key - job.least)
			words[i] = int((starts[v>>low]|v&(1<<low-1))>>shift)<<(job.places&63) | (lo + i)
		}
	})
	return dropped
}

// untie sorts words again, by the bits that were dropped.
func (job *numberSort) untie(run []int, dropped int) {
	still, mask := job.excess(uint(dropped)), job.mask()
	for i, w := range run {
		run[i] = (job.keys[w&mask]-job.least)&(1<<(dropped&63)-1)>>(still&63)<<(job.places&63) | w&mask
	}
	resort(run)
	if still > 0 {
		job.eachTie(job, run, int(still))
	}
}
