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
	t := values.DType()
	c := coding[W]{W(-bit(descending)), W(device.InfinityBits(t))}
	if t == dtype.Uint32 || t == dtype.Uint64 {
		c.flip ^= ^greatestWord[W]()
	}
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

// coding turns the bits of values into words and back.
type coding[W word] struct {
	flip     W // bits to invert, for the order or for a lack of sign
	infinity W // the bits of that float, or 0 for integers
}

// mirrored makes the bits of negative floats compare as integers. It undoes itself.
func mirrored[W word](bits W) W { return bits ^ bits>>(8*sizeOf[W]()-1)&greatestWord[W]() }

// encode reports whether any value was -0 or NaN, which tie with values of other bits, and take on their word.
func (c coding[W]) encode(out, in []W) (disguised bool) {
	if c.infinity == 0 {
		flipped(out, in, c.flip)
		return false
	}
	out = out[:len(in)]
	for i, bits := range in {
		out[i] = mirrored(bits) ^ c.flip
		if bits&greatestWord[W]() > c.infinity {
			out[i], disguised = greatestWord[W]()^c.flip, true
		} else if bits == ^greatestWord[W]() {
			out[i], disguised = c.flip, true
		}
	}
	return disguised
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

func (c coding[W]) decode(words []W) {
	switch {
	case c.infinity != 0:
		for i, w := range words {
			words[i] = mirrored(w ^ c.flip)
		}
	case c.flip != 0:
		flipped(words, words, c.flip)
	}
}
