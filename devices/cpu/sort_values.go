package cpu

import (
	"sort"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (h host) SortValues(dst, values, offsets device.Buffer, descending bool) {
	switch values.DType().Size() {
	case 4:
		sortValues[int32](dst, values, offsets, descending)
	case 8:
		sortValues[int](dst, values, offsets, descending)
	default:
		order := h.Alloc(dtype.Int64, values.Len())
		h.SortSequences(order, values, offsets, descending)
		h.Move(dst, []device.Buffer{values}, device.Rows(order), 1)
	}
}

// sortValues turns the values into words, sorts those, and turns them back.
func sortValues[W word](dst, values, offsets device.Buffer, descending bool) {
	c := codingOf[W](values.DType(), descending)
	parallelSorts(offsets, func(bounds []int, from, to int) {
		out, in := view[W](dst)[from:to], view[W](values)[from:to]
		var disguised atomic.Bool
		parallel(len(in), grain(8), func(lo, hi int) {
			if c.encode(out[lo:hi], in[lo:hi]) {
				disguised.Store(true)
			}
		})
		for s, end := range bounds[1:] {
			lo, hi := bounds[s]-from, end-from
			if sortWords(out[lo:hi]); disguised.Load() {
				c.restore(out[lo:hi], in[lo:hi])
			}
		}
		parallel(len(out), grain(8), func(lo, hi int) { c.decode(out[lo:hi]) })
	})
}

// restore gives the zeros and NaNs among sorted words their own bits again, in their first order.
func (c coding[W]) restore(words, in []W) {
	first := func(w W) int { return sort.Search(len(words), func(i int) bool { return words[i] >= w^c.flip }) }
	zero, nan := first(0), first(greatestWord[W]())
	for _, bits := range in {
		if magnitude := bits & greatestWord[W](); magnitude == 0 {
			words[zero] = mirrored(bits) ^ c.flip
			zero++
		} else if magnitude > c.infinity {
			words[nan] = mirrored(bits) ^ c.flip
			nan++
		}
	}
}
