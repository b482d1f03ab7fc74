package cpu

import (
	"runtime"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

func (host) Descend(starts, bounds device.Buffer, levels []device.Buffer, runs device.Runs) {
	n, step := starts.Len(), grain(16)
	job := descent{view[int](starts), view[int](bounds)[1:], view[int](runs.Starts), view[int](runs.Bounds)}
	if view[int](bounds)[0] = 0; n <= step {
		var few [2]link[int]
		job.fill(chainOfLevels(few[:0], levels, runs.Shift), 0, n)
		return
	}
	shared, sources, before := job, chainOfLevels(nil, levels, runs.Shift), make([]int, (n+step-1)/step+1)
	parallel(n, step, func(lo, hi int) {
		shared.fill(sources, lo, hi)
		before[lo/step+1] = shared.ends[hi-1]
	})
	runningSums(before, before, 0)
	parallel(n, step, func(lo, hi int) { arithmetic(device.Add, shared.ends[lo:hi], shared.ends[lo:hi], before[lo/step:][:1]) })
}

// chainOfLevels appends the offsets of the levels to an empty chain.
func chainOfLevels(links chain[int], levels []device.Buffer, shift int) chain[int] {
	links, first, below := slices.Grow(links, len(levels)), -shift, 0
	for _, level := range levels {
		offsets := view[int](level)
		links = append(links, link[int]{offsets, first, below})
		first, below = first+len(offsets)-1, below+offsets[len(offsets)-1]
	}
	return links
}

// descent finds the firsts and the ends of what some runs of sequences hold.
type descent struct{ firsts, ends, starts, bounds []int }

// fill counts the ends as if lo were the first run.
func (d descent) fill(sources chain[int], lo, hi int) {
	if avx.Enabled() && len(sources) <= 2 && d.bounds == nil && lo < hi {
		last := &sources[len(sources)-1]
		avx.Descend(&d.firsts[lo], &d.ends[lo], &d.starts[lo], hi-lo, origin(&sources[0], 8), origin(last, 8), last.first, last.below)
		runtime.KeepAlive(sources)
		return
	}
	sum := 0
	for i := lo; i < hi; i++ {
		source, length := sources.find(d.starts[i]), 1
		if d.bounds != nil {
			length = d.bounds[i+1] - d.bounds[i]
		}
		offsets := source.data[d.starts[i]-source.first:]
		sum += offsets[length] - offsets[0]
		d.firsts[i], d.ends[i] = offsets[0]+source.below, sum
	}
}
