package cpu

import (
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

func (host) Iota(dst device.Buffer, start, step int) {
	share(dst.Len(), grain(8), progressions{out: view[int](dst), shift: start, step: step}, func(p progressions, lo, hi int) {
		progress(p.out[lo:hi], nil, []int{lo, hi}, p.shift+lo*p.step, p.step)
	})
}

func (host) Progress(dst, firsts, offsets device.Buffer, shift, step int) {
	p := progressions{view[int](dst), view[int](firsts), view[int](offsets), shift, step}
	if len(p.out)+len(p.offsets) <= grain(8) {
		p.fill(0, len(p.offsets)-1)
		return
	}
	shared := p
	parallelPieces(p.offsets, 8, shared.fill, func(s int) {
		first := shift
		if shared.firsts != nil {
			first += shared.firsts[s]
		}
		Device.Iota(dst.Slice(shared.offsets[s], shared.offsets[s+1]), first, step)
	})
}

type progressions struct {
	out, firsts, offsets []int
	shift, step          int
}

func (p progressions) fill(lo, hi int) {
	if p.firsts != nil {
		p.firsts = p.firsts[lo:hi]
	}
	offsets := p.offsets[lo : hi+1]
	out := p.out[offsets[0]:offsets[hi-lo]]
	if manyEmpty(offsets) {
		memory := borrowArena()
		defer memory.giveBack()
		kept := findNonEmpty(memory, offsets)
		offsets, p.firsts = kept.of(offsets), kept.of(p.firsts)
	}
	progress(out, p.firsts, offsets, p.shift, p.step)
}

// progress is given the elements from offsets[0] on.
func progress(out, firsts, offsets []int, shift, step int) {
	if avx.Enabled() && len(out) > 0 {
		avx.Progress(&out[0], unsafe.SliceData(firsts), &offsets[0], len(offsets)-1, shift, step)
		return
	}
	for s := range len(offsets) - 1 {
		v, part := shift, out[offsets[s]-offsets[0]:offsets[s+1]-offsets[0]]
		if firsts != nil {
			v += firsts[s]
		}
		for i := range part {
			part[i] = v
			v += step
		}
	}
}
