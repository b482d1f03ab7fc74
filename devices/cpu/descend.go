package cpu

import "github.com/tensorrepl/tensorrepl/internal/device"

func (host) Descend(starts, bounds device.Buffer, levels []device.Buffer, runs device.Runs) {
	sources := make(chain[int], len(levels))
	first, below := -runs.Shift, 0
	for k := range levels {
		offsets := view[int](levels[k])
		sources[k] = link[int]{offsets, first, below}
		first, below = first+len(offsets)-1, below+offsets[len(offsets)-1]
	}
	from, spans := view[int](runs.Starts), view[int](runs.Bounds)
	outStarts, outBounds := view[int](starts), view[int](bounds)
	scan(outBounds, func(lo, hi int) {
		if len(sources) == 1 && spans == nil {
			descendRows(outStarts[lo:hi], outBounds[lo+1:hi+1], from[lo:hi], sources[0].data, sources[0].first)
			return
		}
		sum := 0
		for i := lo; i < hi; i++ {
			source, length := sources.find(from[i]), 1
			if spans != nil {
				length = spans[i+1] - spans[i]
			}
			offsets := source.data[from[i]-source.first:]
			sum += offsets[length] - offsets[0]
			outStarts[i], outBounds[i+1] = offsets[0]+source.below, sum
		}
	})
}

// descendRows is the common case, in a loop short enough to keep many cache misses in flight.
func descendRows(starts, ends, rows, offsets []int, first int) {
	starts, ends = starts[:len(rows)], ends[:len(rows)]
	sum := 0
	for i, row := range rows {
		start := offsets[row-first]
		sum += offsets[row-first+1] - start
		starts[i], ends[i] = start, sum
	}
}
