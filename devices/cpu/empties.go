package cpu

import (
	"math/bits"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// manyEmpty reports whether so many sequences are empty that a kernel is quicker without them.
func manyEmpty(offsets []int) bool {
	n := len(offsets) - 1
	return n >= 64 && offsets[n]-offsets[0] < n
}

// nonEmpty lists the sequences that hold something, and then the number of all.
type nonEmpty struct {
	list device.Buffer
	all  int
}

// findNonEmpty passes over empty sequences 64 at a time. All that comes of its result lives in memory.
func findNonEmpty(memory *arena, offsets []int) nonEmpty {
	const batch = 64 * 64
	n, count := len(offsets)-1, 0
	words, flags := view[uint64](memory.Alloc(dtype.Uint64, (n+63)/64)), memory.Alloc(dtype.Bool, batch)
	for lo := 0; lo < n; lo += batch {
		size := min(batch, n-lo)
		apply(device.Less, flags.Slice(0, size), bufferOf(offsets[lo:][:size]), bufferOf(offsets[lo+1:][:size]), false)
		for at := 0; at < size; at += 64 {
			word := packBools(view[uint8](flags)[at:size])
			words[(lo+at)/64], count = word, count+bits.OnesCount64(word)
		}
	}
	list := memory.Alloc(dtype.Int64, count+1)
	listBits(view[int](list), words, 0)
	view[int](list)[count] = n
	return nonEmpty{list, n}
}

// rows returns their rows of a buffer that has one for every sequence.
func (kept nonEmpty) rows(each device.Buffer) device.Buffer {
	return device.Rows(kept.list.Starts()).Move(each.Len()/kept.all, each)
}

// of returns their share of offsets, or of a number for every sequence. Nil stays nil.
func (kept nonEmpty) of(numbers []int) []int {
	switch len(numbers) {
	case 0:
		return nil
	case kept.all:
		return view[int](kept.rows(bufferOf(numbers)))
	}
	return view[int](device.Rows(kept.list).Move(1, bufferOf(numbers)))
}
