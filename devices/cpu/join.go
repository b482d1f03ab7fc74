package cpu

import "github.com/tensorrepl/tensorrepl/internal/device"

func (host) Join(dst device.Buffer, parts []device.Buffer) {
	out := view[byte](dst)
	if len(out) <= taskBytes {
		for i := range parts {
			out = out[copy(out, view[byte](parts[i])):]
		}
		return
	}
	type place struct{ part, offset int }
	starts, at := make([]place, 0, len(out)/taskBytes+1), 0 // where each task starts to read
	for i := range parts {
		end := at + parts[i].Size()
		for next := len(starts) * taskBytes; next < end; next += taskBytes {
			starts = append(starts, place{i, next - at})
		}
		at = end
	}
	stream := streams(dst) && longRuns(len(out), len(parts))
	parallel(len(out), taskBytes, func(lo, hi int) {
		joined := joiner{out: out[lo:hi], stream: stream}
		for from := starts[lo/taskBytes]; lo < hi; from = (place{from.part + 1, 0}) {
			piece := view[byte](parts[from.part])[from.offset:]
			joined.add(piece[:min(len(piece), hi-lo)])
			lo += len(piece)
		}
		joined.flush()
	})
}

func copyBytes(dst, src []byte) {
	if len(dst) <= taskBytes {
		copy(dst, src)
		return
	}
	stream := len(dst) >= streamFrom
	parallel(len(dst), taskBytes, func(lo, hi int) {
		copyBlock(dst[lo:hi], src[lo:hi], stream)
		endTask(stream)
	})
}
