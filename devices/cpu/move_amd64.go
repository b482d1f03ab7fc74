package cpu

import (
	"runtime"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

//go:noescape
func streamAVX512(dst, src unsafe.Pointer, size int)

// endStream makes what copyBlock streamed visible to other threads.
func endStream()

// copyBlock is copy, which with stream writes past the cache. A task that calls it ends with endStream.
func copyBlock(dst, src []byte, stream bool) int {
	size := min(len(dst), len(src))
	if !vectorized || !stream || size < 8*cacheLine {
		return copy(dst, src)
	}
	streamAVX512(address(dst), address(src), size)
	return size
}

// Row r is at low + r*rowBytes if r < split, else at high + r*rowBytes.
//
//go:noescape
func copyRunsAVX512(out, starts, bounds unsafe.Pointer, runs int, low, high uintptr, split, rowBytes, ahead int, stream bool)

// copyRuns fills out with whole runs. Without bounds, each is one row.
func (job runCopy) copyRuns(out []byte, starts, bounds []int) {
	if !vectorized || len(job.sources) > 2 || len(out) == 0 {
		job.copyRunsGo(out, starts, bounds)
		return
	}
	origin := func(source link[byte]) uintptr {
		return uintptr(address(source.data)) - uintptr(source.first*job.rowBytes)
	}
	last := job.sources[len(job.sources)-1]
	// Prefetch about 2 KB ahead, and stream only where that writes whole cache lines, or nearly.
	ahead := min(2048*len(starts)/len(out)+1, 32)
	stream := job.stream && (job.rowBytes%cacheLine == 0 || len(out) >= 8*cacheLine*len(starts))
	copyRunsAVX512(address(out), address(starts), address(bounds), len(starts),
		origin(job.sources[0]), origin(last), last.first, job.rowBytes, ahead, stream)
	runtime.KeepAlive(job.sources)
}

//go:noescape
func padAVX512(out, src, offsets unsafe.Pointer, sequences, rowBytes, slotBytes int, fill uint64, stream bool)

func (job padJob) pad(out []byte, offsets []int) {
	if !vectorized || job.element == 0 {
		job.padGo(out, offsets)
		return
	}
	var fill [1]uint64
	repeat(device.Bytes(fill[:]), job.fill[:job.element])
	stream := job.stream && job.slotBytes%cacheLine == 0 && uintptr(address(out))%cacheLine == 0
	padAVX512(address(out), address(job.src), address(offsets), len(offsets)-1, len(job.fill), job.slotBytes, fill[0], stream)
}
