package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

// spreading applies a function to each row of a whole operand, and the row of another that belongs to its sequence.
type spreading struct {
	fn       device.Func
	rowFirst bool // the repeated row is the function's first argument
	stream   bool
}

func (host) Spread(fn device.Func, dst, a, b, offsets device.Buffer) {
	if dst.Len() == 0 {
		return
	}
	job, bounds := spreading{fn: fn, stream: streams(dst)}, view[int](offsets)
	width := b.Len() / (len(bounds) - 1)
	if oneTask(bounds, width*a.DType().Size()) {
		job.fill(dst, a, b, bounds)
		return
	}
	parallelPieces(bounds, width*a.DType().Size(), func(lo, hi int) {
		from, to := bounds[lo]*width, bounds[hi]*width
		job.fill(dst.Slice(from, to), a.Slice(from, to), b.Slice(lo*width, hi*width), bounds[lo:hi+1])
	}, func(s int) {
		from, to := bounds[s]*width, bounds[s+1]*width
		Device.Map(fn, dst.Slice(from, to), a.Slice(from, to), b.Slice(s*width, (s+1)*width))
	})
}

// withRow treats the whole operand as one sequence.
func (job spreading) withRow(dst, whole, row device.Buffer) {
	n, width := dst.Len(), row.Len()
	if n/width <= grain(row.Size()) {
		job.fill(dst, whole, row, []int{0, n / width})
		return
	}
	parallel(n/width, grain(row.Size()), func(lo, hi int) {
		job.fill(dst.Slice(lo*width, hi*width), window(whole, n, lo*width, hi*width), row, []int{lo, hi})
	})
}

// longRow is the size from which a row is worth a call of a kernel. Shorter ones are first repeated in the cache.
const longRow = 4096

// fill is given the rows from offsets[0] on.
func (job spreading) fill(dst, whole, rows device.Buffer, offsets []int) {
	n, t, width := dst.Len(), rows.DType(), rows.Len()/(len(offsets)-1)
	if width*t.Size() >= longRow {
		for s, start := range offsets[:len(offsets)-1] {
			for lo := (start - offsets[0]) * width; lo < (offsets[s+1]-offsets[0])*width; lo += width {
				job.apply(dst.Slice(lo, lo+width), window(whole, n, lo, lo+width), rows.Slice(s*width, (s+1)*width))
			}
		}
	} else if n > 0 {
		memory := borrowArena()
		defer memory.giveBack()
		if manyEmpty(offsets) {
			kept := findNonEmpty(memory, offsets)
			offsets, rows = kept.of(offsets), kept.rows(rows)
		}
		inLines := width*t.Size()%cacheLine == 0 && startsLine(view[byte](dst))
		if job.fn == device.Second && !job.rowFirst && (!job.stream || inLines) {
			expand(dst, rows, offsets, width, job.stream)
		} else {
			repeated := memory.Alloc(t, n+avx.ExpandSlack)
			expand(repeated, rows, offsets, width, false)
			job.apply(dst, whole, repeated.Slice(0, n))
		}
	}
	endTask(job.stream)
}

func (job spreading) apply(dst, whole, repeated device.Buffer) {
	if job.rowFirst {
		whole, repeated = repeated, whole
	}
	apply(job.fn, dst, whole, repeated, job.stream)
}

// expand fills the start of room with each of the rows, repeated for its sequence. It may spoil the rest.
func expand(room, rows device.Buffer, offsets []int, width int, stream bool) {
	n, rowBytes, done := len(offsets)-1, width*rows.DType().Size(), 0
	if avx.Enabled() && (rowBytes == 1 || rowBytes%4 == 0) {
		for done = n; !stream && done > 0 && (offsets[done]-offsets[0])*rowBytes+avx.ExpandSlack > room.Size(); {
			done--
		}
	}
	filled := offsets[done] - offsets[0]
	if done > 0 {
		avx.Expand(addressIn(room, 0), addressIn(rows, 0), &offsets[0], done, rowBytes, briefRuns(filled*rowBytes, done), stream)
	}
	if done < n {
		kernelsOf(rows.DType()).expand(room.Slice(filled*width, room.Len()), rows.Slice(done*width, n*width), offsets[done:], width)
	}
}

func (numbers[T]) expand(dst, rows device.Buffer, offsets []int, width int) {
	out, in := view[T](dst), view[T](rows)
	for s, start := range offsets[:len(offsets)-1] {
		copies := out[(start-offsets[0])*width : (offsets[s+1]-offsets[0])*width]
		if width > 1 || len(copies) > 64 {
			repeat(copies, in[s*width:][:width])
			continue
		}
		for i := range copies {
			copies[i] = in[s]
		}
	}
}
