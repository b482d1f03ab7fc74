package cpu

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// vectorized selects the assembly. Its masked loads and stores touch no byte outside their slices.
var vectorized = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasBMI2

const cacheLine = 64

func address[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

//go:noescape
func extentAVX512(values, minus unsafe.Pointer, n int) (least, greatest int)

func extent(values, minus []int) (least, greatest int) {
	if !vectorized {
		return extentGo(values, minus)
	}
	return extentAVX512(address(values), address(minus), len(values))
}

//go:noescape
func streamAVX512(dst, src unsafe.Pointer, size int)

// copyBlock is copy, which with stream writes past the cache.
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

//go:noescape
func sumScalars32(out, src, offsets unsafe.Pointer, sequences int)

//go:noescape
func sumScalars64(out, src, offsets unsafe.Pointer, sequences int)

//go:noescape
func sumRows32(out, src, offsets, order, base unsafe.Pointer, sequences, width int)

//go:noescape
func sumRows64(out, src, offsets, order, base unsafe.Pointer, sequences, width int)

func (job sumJob[T]) sum(out []T) {
	if !vectorized || !isFloat[T]() {
		job.sumGo(out)
		return
	}
	dst, src, offsets, n := address(out), address(job.src), address(job.offsets), len(job.offsets)-1
	switch scalars, single := job.width == 1 && job.order == nil, sizeOf[T]() == 4; {
	case scalars && single:
		sumScalars32(dst, src, offsets, n)
	case scalars:
		sumScalars64(dst, src, offsets, n)
	case single:
		sumRows32(dst, src, offsets, address(job.order), address(job.base), n, job.width)
	default:
		sumRows64(dst, src, offsets, address(job.order), address(job.base), n, job.width)
	}
}

// vectorMap fills size bytes. A step is a vector's size, or 0 for an operand of one element.
type vectorMap func(dst, a, b unsafe.Pointer, size, aStep, bStep int)

func addFloat32(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func subFloat32(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func mulFloat32(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func divFloat32(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func maxFloat32(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func minFloat32(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func addFloat64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func subFloat64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func mulFloat64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func divFloat64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func maxFloat64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func minFloat64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func addInt64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func subInt64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func mulInt64(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func second32(dst, a, b unsafe.Pointer, size, aStep, bStep int)
func second64(dst, a, b unsafe.Pointer, size, aStep, bStep int)

var (
	float32Maps = [device.Second + 1]vectorMap{
		device.Add: addFloat32, device.Sub: subFloat32, device.Mul: mulFloat32, device.Div: divFloat32,
		device.Max: maxFloat32, device.Min: minFloat32, device.Second: second32,
	}
	float64Maps = [device.Second + 1]vectorMap{
		device.Add: addFloat64, device.Sub: subFloat64, device.Mul: mulFloat64, device.Div: divFloat64,
		device.Max: maxFloat64, device.Min: minFloat64, device.Second: second64,
	}
	int64Maps = [device.Second + 1]vectorMap{device.Add: addInt64, device.Sub: subInt64, device.Mul: mulInt64, device.Second: second64}
)

// arithmetic sets dst[i] = fn(a[i], b[i]), where a or b may be a single element.
func arithmetic[T dtype.Number | int](fn device.Func, dst, a, b []T) {
	var vector vectorMap
	switch size := sizeOf[T](); {
	case !vectorized || len(dst) == 0:
	case isFloat[T]() && size == 4:
		vector = float32Maps[fn]
	case isFloat[T]():
		vector = float64Maps[fn]
	case size == 8:
		vector = int64Maps[fn]
	}
	if vector == nil {
		arithmeticGo(fn, dst, a, b)
		return
	}
	vector(address(dst), address(a), address(b), len(dst)*sizeOf[T](), cacheLine&indexMask(a), cacheLine&indexMask(b))
}
