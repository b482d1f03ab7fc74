package cpu

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

func (host) SortStrings(dst device.Buffer, keys device.Keys, offsets device.Buffer, descending bool) {
	shareSorts(offsets, keys, func(keys device.Keys, bounds []int, from, to int) {
		order, p := view[int](dst)[from:to], placesFor(to-from)
		job := &stringSort{p, textOf(keys.Slice(from, to)), int(min(60-p, 48) / 8), -bit(descending) &^ p.mask()}
		parallel(len(order), grain(32), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				order[i] = i
			}
			job.pack(order[lo:hi], 0)
		})
		for s, end := range bounds[1:] {
			words := order[bounds[s]-from : end-from]
			sortWords(words)
			p.eachTie(job, words, 0)
		}
		p.unpack(order, from)
	})
}

// stringSort sorts by a few bytes at a time. Between those and the position, three bits of a word count the
// bytes that the string has left, up to one more than the word holds.
type stringSort struct {
	places
	text
	stride int // bytes in a word
	flip   int // the bits to invert for the order
}

// pack gives words the bytes of their strings from depth on.
func (job *stringSort) pack(words []int, depth int) {
	mask, data, offsets, kept := job.mask(), job.bytes, job.offsets, math.MaxInt&^(math.MaxInt>>(8*job.stride))
	// Finding the strings in a loop of their own keeps more cache misses in flight.
	var spans [32][2]int
	for ; len(words) > 0; words = words[min(len(spans), len(words)):] {
		batch := words[:min(len(spans), len(words))]
		for i, w := range batch {
			spans[i] = [2]int{offsets[w&mask] + depth, offsets[w&mask+1]}
		}
		for i, w := range batch {
			start, left := spans[i][0], spans[i][1]-spans[i][0]
			batch[i] = (int(head(data, start, left)>>1)&kept | min(left, job.stride+1)<<(job.places&63) | w&mask) ^ job.flip
		}
	}
}

// untie sorts words whose strings tie in the bytes that they hold, from start on.
func (job *stringSort) untie(run []int, start int) {
	type packing struct {
		run   []int
		job   *stringSort
		depth int
	}
	for depth := start; (run[0]^job.flip)>>(job.places&63)&7 > job.stride; {
		if depth += job.stride; depth > start+2*job.stride { // two rounds have told none apart
			depth += job.shared(run, depth)
		}
		share(len(run), grain(32), packing{run, job, depth}, func(p packing, lo, hi int) { p.job.pack(p.run[lo:hi], p.depth) })
		if resort(run); uint(run[0]^run[len(run)-1]) > uint(job.mask()) {
			job.eachTie(job, run, depth)
			return
		}
	}
}

// shared returns how many bytes from depth on all the strings have in common. It looks only a little way,
// because the last string may show that it looked in vain.
func (job *stringSort) shared(run []int, depth int) int {
	first := job.at(run[0] & job.mask())[depth:]
	n := min(len(first), 128)
	for _, w := range run[1:] {
		if n < job.stride {
			return 0
		}
		other := job.at(w & job.mask())[depth:]
		if n = min(n, len(other)); string(first[:n]) != string(other[:n]) {
			n = mismatch(first, other)
		}
	}
	return n
}

// mismatch returns the position of the first byte that differs. There is one.
func mismatch(a, b []byte) (i int) {
	for a[i] == b[i] {
		i++
	}
	return i
}
