package cpu

import (
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

func (host) Resolve(dst, indices, groups, offsets device.Buffer) bool {
	job, bounds, n := resolving{view[int](dst), view[int](indices), view[int](offsets)}, view[int](groups), offsets.Len()-1
	if dst.Len()+n <= grain(8) {
		return dst.Len() == 0 || job.fill(bounds, 0, n)
	}
	var failed atomic.Bool
	shared := job
	some := func(groups []int, lo, hi int) {
		if !shared.fill(groups, lo, hi) {
			failed.Store(true)
		}
	}
	if bounds == nil {
		parallel(n, grain(16), func(lo, hi int) { some(nil, lo, hi) })
	} else {
		parallelPieces(bounds, 8, func(lo, hi int) { some(bounds[lo:hi+1], lo, hi) }, func(s int) {
			parallel(bounds[s+1]-bounds[s], grain(8), func(lo, hi int) { some([]int{bounds[s] + lo, bounds[s] + hi}, s, s+1) })
		})
	}
	return !failed.Load()
}

type resolving struct{ out, indices, offsets []int }

// fill does sequences [lo, hi), given their groups, and reports whether the indices lie within them.
func (job resolving) fill(groups []int, lo, hi int) bool {
	starts, ends, faults := job.offsets[lo:hi], job.offsets[lo+1:hi+1], 0
	if groups == nil {
		out, indices, ends := job.out[lo:][:len(starts)], job.indices[lo:][:len(starts)], ends[:len(starts)]
		for s, start := range starts {
			out[s], faults = start+indices[s], faults|outside(indices[s], ends[s]-start)
		}
		return faults >= 0
	}
	if groups[0] == groups[hi-lo] {
		return true
	}
	if manyEmpty(groups) {
		memory := borrowArena()
		defer memory.giveBack()
		kept := findNonEmpty(memory, groups)
		groups, starts, ends = kept.of(groups), kept.of(starts), kept.of(ends)
	}
	if avx.Enabled() {
		return avx.Resolve(&job.out[groups[0]], &job.indices[groups[0]], &groups[0], &starts[0], &ends[0], len(starts)) == 0
	}
	for s, start := range starts {
		out := job.out[groups[s]:groups[s+1]]
		for i, index := range job.indices[groups[s]:groups[s+1]] {
			out[i], faults = start+index, faults|outside(index, ends[s]-start)
		}
	}
	return faults >= 0
}

// outside is negative unless 0 <= index < length.
func outside(index, length int) int { return index | (length - 1 - index) }
