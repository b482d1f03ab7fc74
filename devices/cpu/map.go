package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Map(fn device.Func, dst, a, b device.Buffer) {
	n := dst.Len()
	switch isRow := func(operand device.Buffer) bool { return 1 < operand.Len() && operand.Len() < n }; {
	case isRow(a):
		spreading{fn, true, streams(dst)}.withRow(dst, b, a)
	case isRow(b):
		spreading{fn, false, streams(dst)}.withRow(dst, a, b)
	case n*a.DType().Size() <= taskBytes && !streams(dst):
		apply(fn, dst, a, b, false)
	default:
		share(n, grain(a.DType().Size()), mapping{fn, dst, a, b}, mapping.fill)
	}
}

type mapping struct {
	fn        device.Func
	dst, a, b device.Buffer
}

func (job mapping) fill(lo, hi int) {
	n, stream := job.dst.Len(), streams(job.dst)
	apply(job.fn, job.dst.Slice(lo, hi), window(job.a, n, lo, hi), window(job.b, n, lo, hi), stream)
	endTask(stream)
}

// window returns the part of a cyclic operand that goes with elements [lo, hi) of n.
func window(operand device.Buffer, n, lo, hi int) device.Buffer {
	if operand.Len() < n {
		return operand
	}
	return operand.Slice(lo, hi)
}

// apply is Map on one thread, for operands that are whole or single elements.
func apply(fn device.Func, dst, a, b device.Buffer, stream bool) {
	n, t := dst.Len(), a.DType()
	switch {
	case n == 0:
		return
	case fn == device.Pow && isJust(b, 2):
		fn, b = device.Mul, a
	case fn == device.Pow && isJust(b, 1):
		fn, b = device.Second, a
	}
	kernel := kernelIn(&avx.Maps[fn], t)
	if kernel == nil {
		kernelsOf(t).apply(fn, dst, a, b)
		return
	}
	if !stream && !leavesSome(fn, t) {
		kernel(addressIn(dst, 0), addressIn(a, 0), addressIn(b, 0), n, a.Len() < n, b.Len() < n, false)
		return
	}
	if inPlace := dst == a && fn != device.Second || dst == b; inPlace {
		stream = false // it is in the cache by the time that it is written
		if leavesSome(fn, t) {
			a, b = copied(a), copied(b)
		}
	}
	fillBy(dst, stream, func(lo, count int, stream bool) (int, uint64) {
		return kernel(addressIn(dst, lo), addressIn(a, lo), addressIn(b, lo), count, a.Len() < n, b.Len() < n, stream)
	}, func(lo, hi int) {
		kernelsOf(t).apply(fn, dst.Slice(lo, hi), window(a, n, lo, hi), window(b, n, lo, hi))
	})
}

// isJust reports whether b is the single float v.
func isJust(b device.Buffer, v float64) bool {
	return b.Len() == 1 && (b.DType() == dtype.Float32 && float64(view[float32](b)[0]) == v || b.DType() == dtype.Float64 && view[float64](b)[0] == v)
}

// leavesSome reports whether a kernel may leave elements to its twin, which then needs the operands as they were.
func leavesSome(fn device.Func, t dtype.DType) bool {
	switch fn {
	case device.Rem, device.Pow, device.Atan2, device.Sin, device.Cos, device.Sinh, device.Cosh:
		return true
	}
	return fn == device.Div && t.IsInteger()
}

func copied(b device.Buffer) device.Buffer {
	if !b.Present() {
		return b
	}
	return device.Join(b)
}

// arithmetic sets dst[i] = fn(a[i], b[i]), where a or b may be a single element.
func arithmetic[T dtype.Number | int](fn device.Func, dst, a, b []T) {
	apply(fn, bufferOf(dst), bufferOf(a), bufferOf(b), false)
}
