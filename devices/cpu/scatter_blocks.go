package cpu

import (
	"math/bits"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// blocked holds scalar updates, sorted within each chunk of them by the block of the result that they go to.
type blocked[T dtype.Number] struct {
	values []T
	places []uint16 // within the block
	ends   []int    // for each chunk, where the updates of each block end
	blocks int
	shift  uint // a block has 1<<shift elements
	chunk  int
}

// runBlocked is for a result that is larger than the cache, and has too few updates to repay a copy of the sums for
// each thread. It sums one block at a time. Each element still gets its updates in their order.
func (job scatterJob[Wide, T]) runBlocked() {
	d := byBlock(job.updates, job.indices, len(job.out))
	defer d.release()
	stream := streams(bufferOf(job.out))
	parallel(len(job.out), 1<<d.shift, func(lo, hi int) {
		sums := scratch[Wide](1 << d.shift)
		defer release(sums)
		job.begin(sums[:hi-lo], lo)
		for at := lo >> d.shift; at < len(d.ends)-1; at += d.blocks {
			values := d.values[d.ends[at]:d.ends[at+1]]
			for i, place := range d.places[d.ends[at]:][:len(values)] {
				sums[place] += Wide(values[i])
			}
		}
		cast(bufferOf(job.out[lo:hi]), bufferOf(sums[:hi-lo]), stream)
		endTask(stream)
	})
}

func byBlock[T dtype.Number](updates []T, indices []int, targets int) blocked[T] {
	const leastPerBlock = 32 // of a chunk's updates on average, which keeps the table of ends small
	d := blocked[T]{values: scratch[T](len(updates)), places: scratch[uint16](len(updates)), shift: uint(min(bits.Len(uint(grain(8)))-1, 16))}
	d.blocks = (targets-1)>>d.shift + 1
	d.chunk = max(grain(8), leastPerBlock*d.blocks)
	d.ends = make([]int, 1+(len(updates)+d.chunk-1)/d.chunk*d.blocks)
	parallel(len(updates), d.chunk, func(lo, hi int) { d.sortChunk(updates[lo:hi], indices[lo:hi], lo) })
	return d
}

func (d blocked[T]) sortChunk(updates []T, indices []int, first int) {
	var few [512]int // not the table, whose cache lines other threads write to
	next, shift := slices.Grow(few[:0], d.blocks)[:d.blocks], d.shift&63
	countBuckets(next, indices, 0, shift)
	startsOf(next, first)
	values, places, within := d.values, d.places[:len(d.values)], 1<<shift-1
	for i, index := range indices[:len(updates)] {
		at := next[index>>shift]
		next[index>>shift], values[at], places[at] = at+1, updates[i], uint16(index&within)
	}
	copy(d.ends[1+first/d.chunk*d.blocks:], next)
}

func (d blocked[T]) release() {
	release(d.values)
	release(d.places)
}
