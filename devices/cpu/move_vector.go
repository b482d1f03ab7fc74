package cpu

import (
	"runtime"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

const cacheLine = 64

// start returns the address of a slice, as the kernels take it.
func start[T any](s []T) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(s))) }

func startsLine[T any](s []T) bool { return uintptr(unsafe.Pointer(start(s)))%cacheLine == 0 }

// copyBlock is copy, which with stream writes past the cache. A task that calls it ends with endTask.
func copyBlock(dst, src []byte, stream bool) {
	if size := min(len(dst), len(src)); avx.Enabled() && stream && longRuns(size, 1) {
		avx.Stream(start(dst), start(src), size)
	} else {
		copy(dst, src)
	}
}

// longRuns reports whether runs that come to so many bytes are worth writing past the cache one by one.
func longRuns(bytes, runs int) bool { return bytes >= 8*cacheLine*runs }

// briefRuns reports whether few of such runs are likely to be over half a cache line.
func briefRuns(bytes, runs int) bool { return bytes <= cacheLine/4*runs }

// ahead returns how many of such runs make about 4 KB, which is how far to prefetch.
func ahead(bytes, runs int) int { return min(4096*runs/bytes+1, 64) }

// joiner copies pieces end to end, in batches, so that it can prefetch them. They must be kept alive until its flush.
type joiner struct {
	out       []byte
	stream    bool
	n         int
	addresses [256]int
	bounds    [257]int
}

func (j *joiner) add(piece []byte) {
	if !avx.Enabled() {
		j.out = j.out[copy(j.out, piece):]
		return
	}
	j.addresses[j.n], j.bounds[j.n+1] = int(uintptr(unsafe.Pointer(start(piece)))), j.bounds[j.n]+len(piece)
	if j.n++; j.n == len(j.addresses) {
		j.flush()
	}
}

func (j *joiner) flush() {
	if size := j.bounds[j.n]; size > 0 {
		avx.CopyRuns(start(j.out), &j.addresses[0], &j.bounds[0], j.n, 0, 0, 0, 1, ahead(size, j.n), j.stream, briefRuns(size, j.n))
		j.out = j.out[size:]
	}
	j.n = 0
}

// origin returns the address that row 0 of a chain would have in one of its links.
func origin[T any](source *link[T], rowBytes int) uintptr {
	return uintptr(unsafe.Pointer(start(source.data))) - uintptr(source.first*rowBytes)
}

// copyRuns fills out with whole runs. Without bounds, each is one row.
func (job runCopy) copyRuns(out []byte, starts, bounds []int) {
	if len(out) == 0 {
		return
	}
	if manyEmpty(bounds) {
		memory := borrowArena()
		defer memory.giveBack()
		kept := findNonEmpty(memory, bounds)
		starts, bounds = kept.of(starts), kept.of(bounds)
	}
	// Streaming pays only where it writes whole cache lines, or nearly.
	job.stream = job.stream && (job.rowBytes%cacheLine == 0 || longRuns(len(out), len(starts)))
	if !avx.Enabled() || len(job.sources) > 2 {
		job.copyRunsFromMany(out, starts, bounds)
		return
	}
	last, size, distance := &job.sources[len(job.sources)-1], job.rowBytes, ahead(len(out), len(starts))
	low, high := origin(&job.sources[0], size), origin(last, size)
	if bounds == nil && (size == 1 || size%4 == 0) && (!job.stream || size%cacheLine == 0 && startsLine(out)) {
		avx.TakeRows(&out[0], &starts[0], len(starts), low, high, last.first, size, distance, job.stream)
		endTask(job.stream)
	} else {
		avx.CopyRuns(&out[0], &starts[0], unsafe.SliceData(bounds), len(starts), low, high, last.first, size, distance, job.stream, briefRuns(len(out), len(starts)))
	}
	runtime.KeepAlive(job.sources)
}

func (job padJob) pad(out []byte, offsets []int) {
	if !avx.Enabled() || job.element == 0 || avx.Active == avx.AVX2 && len(job.fill)%4 != 0 {
		job.padGo(out, offsets)
		return
	}
	var fill [1]uint64
	repeat(device.Bytes(fill[:]), job.fill[:job.element])
	stream := job.stream && job.slotBytes%cacheLine == 0 && startsLine(out)
	avx.Pad(start(out), start(job.src), &offsets[0], len(offsets)-1, len(job.fill), job.slotBytes, fill[0], stream)
}

func extent(values, minus []int) (least, greatest int) {
	if !avx.Enabled() || len(values) == 0 {
		return extentGo(values, minus)
	}
	return avx.Extent(&values[0], unsafe.SliceData(minus), len(values))
}
