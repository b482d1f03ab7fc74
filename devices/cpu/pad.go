package cpu

import (
	"bytes"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// padJob is a plan for padding, in bytes.
type padJob struct {
	out, src, fill []byte
	offsets        []int
	slotBytes      int
	element        int // the size of the one element that the fill repeats, or 0 if it does not
	stream         bool
}

func (host) Pad(dst, src, offsets, fill device.Buffer) {
	if dst.Len() == 0 {
		return
	}
	out, bounds, row, element := view[byte](dst), view[int](offsets), view[byte](fill), dst.DType().Size()
	job := padJob{out: out, offsets: bounds, src: view[byte](src), fill: row, slotBytes: len(out) / (len(bounds) - 1), stream: streams(dst)}
	if bytes.Equal(row[element:], row[:len(row)-element]) {
		job.element = element
	}
	share(len(bounds)-1, grain(job.slotBytes), job, padJob.padRange)
}

func (job padJob) padRange(lo, hi int) {
	job.pad(job.out[lo*job.slotBytes:hi*job.slotBytes], job.offsets[lo:hi+1])
}

func (job padJob) padGo(out []byte, offsets []int) {
	repeat(out, job.fill)
	for s := range len(offsets) - 1 {
		copy(out[s*job.slotBytes:][:job.slotBytes], job.src[offsets[s]*len(job.fill):offsets[s+1]*len(job.fill)])
	}
}

// repeat fills dst with copies of pattern.
func repeat[T any](dst, pattern []T) {
	for done := copy(dst, pattern); done < len(dst); {
		done += copy(dst[done:], dst[:done])
	}
}
