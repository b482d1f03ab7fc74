package cpu

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// ordinals fills out with ints that sort and tie as the keys do, numbers or bools, or in the opposite order.
func ordinals(out []int, keys device.Buffer, descending bool) {
	t, flip := keys.DType(), -bit(descending)
	switch {
	case t == dtype.Float64:
		floatOrdinals(out, view[int64](keys), device.InfinityBits(t), flip)
	case t == dtype.Float32:
		floatOrdinals(out, view[int32](keys), device.InfinityBits(t), flip)
	case t.IsHalf():
		floatOrdinals(out, view[int16](keys), device.InfinityBits(t), flip)
	case t == dtype.Uint64:
		flipped(out, view[int](keys), flip^math.MinInt)
	case t == dtype.Int64:
		flipped(out, view[int](keys), flip)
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

// floatOrdinals reads floats by their bits, a sign and a magnitude.
func floatOrdinals[Bits int16 | int32 | int64](out []int, floats []Bits, infinity, flip int) {
	out = out[:len(floats)]
	for i, bits := range floats {
		magnitude, sign := int(bits)&(math.MaxInt>>(64-8*sizeOf[Bits]())), int(bits)>>63
		ordinal := (magnitude ^ sign) - sign
		if magnitude > infinity {
			ordinal = infinity + 1
		}
		out[i] = ordinal ^ flip
	}
}

func flipped[W word, T dtype.Number | int](out []W, in []T, flip W) {
	out = out[:len(in)]
	for i, v := range in {
		out[i] = W(v) ^ flip
	}
}
