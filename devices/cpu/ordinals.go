package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// ordinals fills out with ints that sort and tie as the keys do, numbers or bools, or in the opposite order.
func ordinals(out []int, keys device.Buffer, descending bool) {
	t, flip := keys.DType(), -bit(descending)
	switch {
	case t.Size() == 8:
		codingOf[int](t, descending).encode(out, view[int](keys))
	case t.IsFloat():
		var room [256]int32
		for lo, c := 0, codingOf[int32](dtype.Float32, descending); lo < len(out); lo += len(room) {
			words := room[:min(len(room), len(out)-lo)]
			c.encode(words, view[int32](device.Cast(keys.Slice(lo, lo+len(words)), dtype.Float32)))
			flipped(out[lo:], words, 0)
		}
	case t == dtype.Int32:
		flipped(out, view[int32](keys), flip)
	case t == dtype.Uint32:
		flipped(out, view[uint32](keys), flip)
	case t == dtype.Int16:
		flipped(out, view[int16](keys), flip)
	case t == dtype.Uint16:
		flipped(out, view[uint16](keys), flip)
	case t == dtype.Int8:
		flipped(out, view[int8](keys), flip)
	default:
		flipped(out, view[uint8](keys), flip)
	}
}

// coding turns the bits of numbers into words that sort as they do, and back.
type coding[W word] struct {
	flip     W // bits to invert, for the order or for a lack of sign
	infinity W // the bits of that float, or 0 for integers
}

func codingOf[W word](t dtype.DType, descending bool) coding[W] {
	c := coding[W]{W(-bit(descending)), W(device.InfinityBits(t))}
	if t == dtype.Uint32 || t == dtype.Uint64 {
		c.flip ^= ^greatestWord[W]()
	}
	return c
}

// encode reports whether any value was -0 or NaN. Those tie with values of other bits, and take on their word.
func (c coding[W]) encode(out, in []W) (disguised bool) {
	if c.infinity == 0 {
		flipped(out, in, c.flip)
		return false
	}
	if !c.mirror(out, in, c.flip) {
		return false
	}
	for i, bits := range in {
		if magnitude := bits & greatestWord[W](); magnitude > c.infinity {
			out[i] = greatestWord[W]() ^ c.flip
		} else if magnitude == 0 {
			out[i] = c.flip
		}
	}
	return true
}

func (c coding[W]) decode(words []W) {
	if c.infinity != 0 {
		c.mirror(words, words, mirrored(c.flip))
	} else if c.flip != 0 {
		flipped(words, words, c.flip)
	}
}

// mirrored makes the bits of negative floats compare as integers. It undoes itself.
func mirrored[W word](bits W) W { return bits ^ bits>>(8*sizeOf[W]()-1)&greatestWord[W]() }

// mirror sets out to in, mirrored and then flipped. It reports whether in had -0 or NaN.
func (c coding[W]) mirror(out, in []W, flip W) (disguised bool) {
	switch {
	case avx.Enabled() && sizeOf[W]() == 4:
		return avx.MirrorInt32(firstByte(out), firstByte(in), len(in), int(flip), int(c.infinity))
	case avx.Enabled():
		return avx.MirrorInt64(firstByte(out), firstByte(in), len(in), int(flip), int(c.infinity))
	}
	var alarms W // in the sign
	for i, bits := range in {
		magnitude := bits & greatestWord[W]()
		out[i], alarms = mirrored(bits)^flip, alarms|(c.infinity-magnitude)|bits&(magnitude-1)
	}
	return alarms < 0
}

func flipped[W word, T dtype.Number | int](out []W, in []T, flip W) {
	out = out[:len(in)]
	for i, v := range in {
		out[i] = W(v) ^ flip
	}
}
