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
	parallel(len(out), taskBytes, func(lo, hi int) {
		for from := starts[lo/taskBytes]; lo < hi; from = (place{from.part + 1, 0}) {
			lo += copyBlock(out[lo:hi], view[byte](parts[from.part])[from.offset:], len(out) >= streamFrom)
		}
		endStream()
	})
}

func copyBytes(dst, src []byte) {
	if len(dst) <= taskBytes {
		copy(dst, src)
		return
	}
	parallel(len(dst), taskBytes, func(lo, hi int) {
		copyBlock(dst[lo:hi], src[lo:hi], len(dst) >= streamFrom)
		endStream()
	})
}
