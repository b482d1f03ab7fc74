package cpu

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
)

// word is what every sort comes down to: a key in a form that compares as an integer, often above its position.
type word interface{ int32 | int }

// sortWords puts words in ascending order, in place. The result does not depend on how the work was shared.
func sortWords[W word](words []W) {
	switch tries := 2 * bits.Len(uint(len(words))); {
	case len(words) <= networkSize[W]():
		sortFew(words)
	case len(words) <= grain(8):
		quicksort(words, tries)
	default:
		sortShared(words, tries)
	}
}

// quicksort spends one of its tries on each level, and leaves what unlucky pivots have not sorted by then to a
// sort that is slower, but never quadratic.
func quicksort[W word](words []W, tries int) {
	for ; len(words) > networkSize[W](); tries-- {
		if tries == 0 {
			slices.Sort(words)
			return
		}
		var lows []W
		lows, words = divide(words, partition[W])
		quicksort(lows, tries-1)
	}
	sortFew(words)
}

// divide partitions words, and returns the two sides that remain to be sorted.
func divide[W word](words []W, partition func(words []W, pivot W) int) (lows, highs []W) {
	pivot := pivotOf(words)
	if n := partition(words, pivot); n > 0 {
		return words[:n], words[n:]
	}
	if pivot == greatestWord[W]() {
		return nil, nil
	}
	return nil, words[partition(words, pivot+1):] // the pivot is the least, so all its copies go to their places
}

func greatestWord[W word]() W { return W(int(math.MaxInt) >> (64 - 8*sizeOf[W]())) }

// pivotOf returns the median of a sample, which is larger the more there is to gain.
func pivotOf[W word](words []W) W {
	n := len(words)
	if n < 8*networkSize[W]() {
		a, b, c := words[n/4], words[n/2], words[n-n/4]
		return max(min(a, b), min(max(a, b), c))
	}
	var room [64]W
	sample := room[:min(max(n/256, 16), len(room), networkSize[W]())]
	step := n / len(sample)
	for i := range sample {
		sample[i] = words[i*step+i*i&(1<<(bits.Len(uint(step))-1)-1)] // uneven, so that no period fools it
	}
	sortFew(sample)
	return sample[len(sample)/2]
}

func firstByte[W word](words []W) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(words))) }

// partition moves the words below pivot to the front and counts them, with no branch to mispredict.
func partition[W word](words []W, pivot W) (lows int) {
	switch {
	case avx.Enabled() && sizeOf[W]() == 4:
		return avx.PartitionInt32(firstByte(words), len(words), int(pivot))
	case avx.Enabled():
		return avx.PartitionInt64(firstByte(words), len(words), int(pivot))
	}
	for i, w := range words {
		words[i], words[lows] = words[lows], w
		lows += bit(w < pivot)
	}
	return lows
}

// networkSize is the most words that sortFew takes.
func networkSize[W word]() int {
	switch avx.Active {
	case avx.AVX512:
		return 16 * 64 / sizeOf[W]()
	case avx.AVX2:
		return 8 * 32 / sizeOf[W]()
	}
	return 20
}

// sortFew makes the same comparisons whatever the words are, and so mispredicts none.
func sortFew[W word](words []W) {
	switch {
	case len(words) <= 2 || !avx.Enabled():
		for i, w := range words {
			for j, earlier := range words[:i] {
				words[j], w = min(earlier, w), max(earlier, w)
			}
			words[i] = w
		}
	case sizeOf[W]() == 4:
		avx.SortInt32(firstByte(words), len(words))
	default:
		avx.SortInt64(firstByte(words), len(words))
	}
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
