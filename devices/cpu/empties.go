package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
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

// findNonEmpty allocates its result, and all that comes of it, in memory.
func findNonEmpty(memory *arena, offsets []int) nonEmpty {
	n, count := len(offsets)-1, 0
	room := memory.Alloc(dtype.Int64, min(n, offsets[n]-offsets[0])+1)
	list := view[int](room)
	if avx.Enabled() {
		count = avx.NonEmpty(&list[0], &offsets[0], n)
	} else {
		for s, end := range offsets[1:] {
			list[count] = s
			count += int(uint(offsets[s]-end) >> 63)
		}
	}
	list[count] = n
	return nonEmpty{room.Slice(0, count+1), n}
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
