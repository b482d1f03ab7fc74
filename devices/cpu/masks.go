package cpu

import (
	"encoding/binary"
	"math/bits"
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Compact packs the mask into a bit for each bool. With a count for each word of those, any question about it
// is answered without a branch.
func (host) Compact(kept, mask, offsets device.Buffer) (trues device.Buffer) {
	flags, out, bounds := view[uint8](mask), view[int](kept), view[int](offsets)
	n := len(flags)/64 + 1 // one more word, for an offset at the very end
	words, before := scratch[uint64](n), scratch[int](n+1)
	parallel(n, grain(64), func(lo, hi int) {
		for w := lo; w < hi; w++ {
			words[w] = packBools(flags[64*w:])
		}
	})
	count := 0
	for w, word := range words {
		before[w] = count
		count += bits.OnesCount64(word)
	}
	before[n] = count
	trues = mask.Device().Alloc(dtype.Int64, before[n])
	parallel(n, grain(64*4), func(lo, hi int) { listBits(view[int](trues)[before[lo]:before[hi]], words[lo:hi], 64*lo) })
	parallel(len(out), grain(16), func(lo, hi int) {
		for s, at := range bounds[lo:hi] {
			out[lo+s] = before[at>>6] + bits.OnesCount64(words[at>>6]&(1<<(at&63)-1))
		}
	})
	release(words)
	release(before)
	return trues
}

// packBools returns a bit for each of the first 64 flags.
func packBools(flags []uint8) (word uint64) {
	const gather = 0x0102040810204080 // moves the low bit of each byte into the top byte
	var all [64]uint8
	if len(flags) < len(all) {
		copy(all[:], flags)
		flags = all[:]
	}
	eight := func(i int) uint64 { return binary.LittleEndian.Uint64(flags[i:]) * gather >> 56 << i }
	return eight(56) | eight(48) | eight(40) | eight(32) | eight(24) | eight(16) | eight(8) | eight(0)
}

// listBits fills out with the positions of the set bits, counted from first.
func listBits(out []int, words []uint64, first int) {
	i := 0
	for _, word := range words {
		for ; word != 0; word &= word - 1 {
			out[i] = first + bits.TrailingZeros64(word)
			i++
		}
		first += 64
	}
}

func (host) Mark(mask, offsets device.Buffer) {
	flags, bounds := view[bool](mask), view[int](offsets)
	parallel(len(flags), grain(2), func(lo, hi int) {
		for _, at := range bounds[sort.SearchInts(bounds, lo):sort.SearchInts(bounds, hi)] {
			flags[at] = true
		}
	})
}
