package cpu

import (
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// streamFrom is the size from which a result is written past the cache, which saves reading what it replaces.
var streamFrom = 4 << 20

// runCopy is a plan for moving bytes.
type runCopy struct {
	sources  chain[byte]
	rowBytes int
	stream   bool
}

func (host) Move(dst device.Buffer, sources []device.Buffer, runs device.Runs, width int) {
	if dst.Len() == 0 {
		return
	}
	rowBytes := width * dst.DType().Size()
	if !runs.Bounds.Present() && width == 1 {
		kernelsOf(dst.DType()).take(dst, sources, runs)
		return
	}
	out, starts, bounds := view[byte](dst), view[int](runs.Starts), view[int](runs.Bounds)
	job := runCopy{chainOf[byte](sources, rowBytes, runs.Shift), rowBytes, len(out) >= streamFrom}
	parallel(runs.Total, grain(rowBytes), func(lo, hi int) {
		if bounds == nil {
			job.copyRuns(out[lo*rowBytes:hi*rowBytes], starts[lo:hi], nil)
		} else {
			job.copyWindow(out, starts, bounds, lo, hi)
		}
	})
}

func chainOf[T dtype.Element](sources []device.Buffer, width, shift int) chain[T] {
	links, first := make(chain[T], len(sources)), -shift
	for k := range sources {
		links[k] = link[T]{data: view[T](sources[k]), first: first}
		first += len(links[k].data) / width
	}
	return links
}

// copyWindow fills rows [lo, hi) of out. Cutting runs at the window's edges lets threads share one huge run.
func (job runCopy) copyWindow(out []byte, starts, bounds []int, lo, hi int) {
	first, end := 0, len(starts) // the runs that lie wholly inside
	if hi-lo < bounds[end] {
		first, end = sort.SearchInts(bounds, lo), sort.SearchInts(bounds, hi+1)-1
	}
	part := func(run, from, to int) {
		if from < to {
			copy(out[from*job.rowBytes:to*job.rowBytes], job.from(starts[run]+from-bounds[run]))
		}
	}
	part(first-1, lo, min(bounds[first], hi))
	if first <= end {
		job.copyRuns(out[bounds[first]*job.rowBytes:bounds[end]*job.rowBytes], starts[first:end], bounds[first:end+1])
		part(end, bounds[end], hi)
	}
}

// from returns the source's bytes from a row on.
func (job runCopy) from(row int) []byte {
	source := job.sources.find(row)
	return source.data[(row-source.first)*job.rowBytes:]
}

func (job runCopy) copyRunsGo(out []byte, starts, bounds []int) {
	size := job.rowBytes
	for i, start := range starts {
		if bounds != nil {
			size = (bounds[i+1] - bounds[i]) * job.rowBytes
		}
		copy(out[:size], job.from(start))
		out = out[size:]
	}
}

// take is Move for rows of one element.
func (numbers[T]) take(dst device.Buffer, sources []device.Buffer, runs device.Runs) {
	out, rows, links := view[T](dst), view[int](runs.Starts), chainOf[T](sources, 1, runs.Shift)
	parallel(len(out), grain(16), func(lo, hi int) {
		part := out[lo:hi]
		if len(links) == 1 {
			data, first := links[0].data, links[0].first
			for i, row := range rows[lo:hi] {
				part[i] = data[row-first]
			}
			return
		}
		for i, row := range rows[lo:hi] {
			source := links.find(row)
			part[i] = source.data[row-source.first]
		}
	})
}
