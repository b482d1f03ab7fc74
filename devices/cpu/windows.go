package cpu

import (
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Windows(dst, src, offsets, fill device.Buffer, start int) {
	if dst.Len() > 0 {
		rows, size := src.Len()/fill.Len(), dst.Len()/src.Len()
		job := windowing{view[byte](dst), view[byte](src), view[byte](fill), view[int](offsets), start, size, streams(dst)}
		share(rows, grain(size*fill.Size()), job, windowing.fillRange)
	}
}

// windowing is a plan for windows of size rows, in bytes.
type windowing struct {
	out, src, fill []byte
	offsets        []int
	start, size    int
	stream         bool
}

// fillRange makes the windows of rows [lo, hi) as if all were one sequence, and mends them while they are in the cache.
func (job windowing) fillRange(lo, hi int) {
	memory := borrowArena()
	defer memory.giveBack()
	windowBytes := job.size * len(job.fill)
	out, blanks := job.out[lo*windowBytes:hi*windowBytes], view[byte](memory.Alloc(dtype.Uint8, windowBytes))
	repeat(blanks, job.fill)
	room := out
	if job.stream {
		room = view[byte](memory.Alloc(dtype.Uint8, len(out)))
	}
	job.slide(room, lo, hi)
	offsets := job.offsets[sort.SearchInts(job.offsets, lo+1)-1 : sort.SearchInts(job.offsets, hi)+1]
	if manyEmpty(offsets) {
		offsets = findNonEmpty(memory, offsets).of(offsets)
	}
	job.mend(room, blanks, offsets, lo, hi)
	if job.stream {
		copyBlock(out, room, true)
		endTask(true)
	}
}

// slide copies into each window what src has of it.
func (job windowing) slide(out []byte, lo, hi int) {
	row, window := len(job.fill), job.size*len(job.fill)
	rows := len(job.src) / row
	first := min(max(lo, -job.start), hi) // of the windows that lie wholly in src
	end := max(min(hi, rows-job.start-job.size+1), first)
	if first < end {
		copyMatrix(matrix[byte]{out[(first-lo)*window:], window, 1}, matrix[byte]{job.src[(first+job.start)*row:], row, 1}, end-first, window)
	}
	for _, edge := range [2][2]int{{lo, first}, {end, hi}} {
		for i := edge[0]; i < edge[1]; i++ {
			if from, to := max(i+job.start, 0), min(i+job.start+job.size, rows); from < to {
				copy(out[(i-lo)*window+(from-i-job.start)*row:], job.src[from*row:to*row])
			}
		}
	}
}

// mend blanks the parts of the windows that lie beyond the ends of their sequences.
func (job windowing) mend(out, blanks []byte, offsets []int, lo, hi int) {
	row, window := len(job.fill), len(blanks)
	for s, end := range offsets[1:] {
		from, to := max(offsets[s], lo), min(end, hi)
		for i, whole := from, offsets[s]-job.start; i < min(to, whole); i++ {
			copy(out[(i-lo)*window:], blanks[:min(whole-i, job.size)*row])
		}
		for i := max(from, end-job.start-job.size+1); i < to; i++ {
			kept := max(end-job.start-i, 0) * row
			copy(out[(i-lo)*window+kept:], blanks[kept:])
		}
	}
}
