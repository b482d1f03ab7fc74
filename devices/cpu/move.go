package cpu

import (
	"runtime"
	"slices"
	"sort"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// streamFrom is the size from which a result is written past the cache, which saves reading what it replaces.
// A recycled block has left the cache anyway.
var streamFrom = 1 << 20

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
	if !runs.Bounds.Present() && width == 1 && (len(sources) != 2 || !avx.Enabled()) {
		kernelsOf(dst.DType()).take(dst, sources, runs)
		return
	}
	out, starts, bounds := view[byte](dst), view[int](runs.Starts), view[int](runs.Bounds)
	if len(out) <= taskBytes {
		var few [2]link[byte]
		runCopy{chainOf(few[:0], sources, rowBytes, runs.Shift), rowBytes, false}.copyRuns(out, starts, bounds)
		return
	}
	job := runCopy{chainOf[byte](nil, sources, rowBytes, runs.Shift), rowBytes, streams(dst)}
	parallel(runs.Total, grain(rowBytes), func(lo, hi int) {
		if window := out[lo*rowBytes : hi*rowBytes]; bounds == nil {
			job.copyRuns(window, starts[lo:hi], nil)
		} else {
			job.copyWindow(window, starts, bounds, lo, hi)
		}
	})
}

// chainOf appends the sources, as rows of width elements, to an empty chain.
func chainOf[T dtype.Element](links chain[T], sources []device.Buffer, width, shift int) chain[T] {
	links, first := slices.Grow(links, len(sources)), -shift
	for _, source := range sources {
		data := view[T](source)
		links = append(links, link[T]{data: data, first: first})
		first += len(data) / width
	}
	return links
}

// copyWindow fills out with rows [lo, hi) of the result. Cutting runs at the window's edges lets threads share one huge run.
func (job runCopy) copyWindow(out []byte, starts, bounds []int, lo, hi int) {
	first, end := 0, len(starts) // the runs that lie wholly inside
	if hi-lo < bounds[end] {
		first, end = sort.SearchInts(bounds, lo), sort.SearchInts(bounds, hi+1)-1
	}
	part := func(run, from, to int) {
		if from < to {
			copyBlock(out[(from-lo)*job.rowBytes:(to-lo)*job.rowBytes], job.from(starts[run]+from-bounds[run]), job.stream)
		}
	}
	part(first-1, lo, min(bounds[first], hi))
	if first <= end {
		job.copyRuns(out[(bounds[first]-lo)*job.rowBytes:(bounds[end]-lo)*job.rowBytes], starts[first:end], bounds[first:end+1])
		part(end, bounds[end], hi)
	}
	endTask(job.stream)
}

// from returns the source's bytes from a row on.
func (job runCopy) from(row int) []byte {
	source := job.sources.find(row)
	return source.data[(row-source.first)*job.rowBytes:]
}

func (job runCopy) copyRunsFromMany(out []byte, starts, bounds []int) {
	size, joined := job.rowBytes, joiner{out: out, stream: job.stream}
	for i, start := range starts {
		if bounds != nil {
			size = (bounds[i+1] - bounds[i]) * job.rowBytes
		}
		joined.add(job.from(start)[:size])
	}
	joined.flush()
	runtime.KeepAlive(job.sources)
}

// take is Move for rows of one element.
func (numbers[T]) take(dst device.Buffer, sources []device.Buffer, runs device.Runs) {
	out, rows := view[T](dst), view[int](runs.Starts)
	if len(sources) == 1 {
		share(len(out), grain(16), lookUp[T]{out, view[T](sources[0]), rows, runs.Shift}, lookUp[T].fill)
		return
	}
	links := chainOf[T](nil, sources, 1, runs.Shift)
	parallel(len(out), grain(16), func(lo, hi int) {
		part := out[lo:hi]
		for i, row := range rows[lo:hi] {
			source := links.find(row)
			part[i] = source.data[row-source.first]
		}
	})
}

// cachedBytes is about what a core's own cache holds.
const cachedBytes = 1 << 20

// lookUp is a take from one source.
type lookUp[T dtype.Number] struct {
	out, data []T
	rows      []int
	shift     int
}

func (job lookUp[T]) fill(lo, hi int) {
	out, last := job.out[lo:hi], len(job.data)-1
	if avx.Enabled() {
		// The processor fetches ahead by itself where the rows lie close together.
		span := job.rows[hi-1] - job.rows[lo]
		scattered := last*sizeOf[T]() > cachedBytes && max(span, -span) > 4*len(out)
		avx.LookUp(start(out), start(job.data), &job.rows[lo], len(out), job.shift, last, sizeOf[T](), scattered)
		return
	}
	for i, row := range job.rows[lo:hi] {
		out[i] = job.data[min(uint(row+job.shift), uint(last))]
	}
}
