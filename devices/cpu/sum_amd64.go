package cpu

import "unsafe"

//go:noescape
func sumScalars32(out, src, offsets unsafe.Pointer, sequences int)

//go:noescape
func sumScalars64(out, src, offsets unsafe.Pointer, sequences int)

//go:noescape
func sumRows32(out, src, offsets, order, base unsafe.Pointer, sequences, width int)

//go:noescape
func sumRows64(out, src, offsets, order, base unsafe.Pointer, sequences, width int)

func (job sumJob[T]) sum(out []T) {
	if !vectorized() || !isFloat[T]() {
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
