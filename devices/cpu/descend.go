package cpu

import "github.com/tensorrepl/tensorrepl/internal/device"

func (host) Descend(starts, bounds device.Buffer, levels []device.Buffer, runs device.Runs) {
	from, spans := view[int](runs.Starts), view[int](runs.Bounds)
	outStarts, outBounds := view[int](starts), view[int](bounds)
	if len(levels) == 1 && spans == nil {
		scan(outBounds, descent{outStarts, outBounds[1:], from, view[int](levels[0]), runs.Shift}, descent.fill)
		return
	}
	sources := make(chain[int], len(levels))
	first, below := -runs.Shift, 0
	for k := range levels {
		offsets := view[int](levels[k])
		sources[k] = link[int]{offsets, first, below}
		first, below = first+len(offsets)-1, below+offsets[len(offsets)-1]
	}
	scan(outBounds, sources, func(sources chain[int], lo, hi int) {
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

// descent is the common case of single sequences from one level, in a loop short enough to keep many cache misses in flight.
type descent struct {
	starts, ends, rows, offsets []int
	shift                       int
}

func (d descent) fill(lo, hi int) {
	rows, offsets, shift, sum := d.rows[lo:hi], d.offsets, d.shift, 0
	starts, ends := d.starts[lo:][:len(rows)], d.ends[lo:][:len(rows)]
	for i, row := range rows {
		start := offsets[row+shift]
		sum += offsets[row+shift+1] - start
		starts[i], ends[i] = start, sum
	}
}
