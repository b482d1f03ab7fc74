package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

func (host) Select(dst, mask, yes, no device.Buffer) {
	share(dst.Len(), grain(dst.DType().Size()), selection{dst, mask, yes, no}, selection.fill)
}

type selection struct{ dst, mask, yes, no device.Buffer }

func (job selection) fill(lo, hi int) {
	n, stream := job.dst.Len(), streams(job.dst)
	dst, mask, yes, no := job.dst.Slice(lo, hi), job.mask.Slice(lo, hi), window(job.yes, n, lo, hi), window(job.no, n, lo, hi)
	kernel := avx.Select64
	switch size := dst.DType().Size(); {
	case !avx.Enabled() || size == 2:
		kernelsOf(dst.DType()).choose(dst, mask, yes, no)
		return
	case size == 1:
		kernel = avx.Select8
	case size == 4:
		kernel = avx.Select32
	}
	fillBy(dst, stream, func(lo, n int, stream bool) (int, uint64) {
		return kernel(addressIn(dst, lo), addressIn(mask, lo), addressIn(yes, lo), addressIn(no, lo), n, yes.Len() == 1, no.Len() == 1, stream)
	}, nil)
	endTask(stream)
}

func (numbers[T]) choose(dst, mask, yes, no device.Buffer) {
	out, a, b := view[T](dst), view[T](yes), view[T](no)
	p, q := indexMask(a), indexMask(b)
	for i, flag := range view[uint8](mask) {
		out[i] = [2]T{b[i&q], a[i&p]}[flag&1]
	}
}
