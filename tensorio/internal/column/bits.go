package column

import "encoding/binary"

// UnpackBits sets each of flags to 0 or 1 from a bit of packed, the lowest first.
func UnpackBits(flags, packed []byte) {
	whole := len(flags) / 8
	for i, b := range packed[:whole] {
		// Each byte of the product keeps its own bit, and the sum carries any bit to the top.
		own := uint64(b) * 0x0101010101010101 & 0x8040201008040201
		binary.LittleEndian.PutUint64(flags[8*i:], (own+0x7f7f7f7f7f7f7f7f)>>7&0x0101010101010101)
	}
	for i := 8 * whole; i < len(flags); i++ {
		flags[i] = packed[whole] >> (i % 8) & 1
	}
}

// PackBits undoes [UnpackBits].
func PackBits(flags []byte) []byte {
	packed := make([]byte, (len(flags)+7)/8)
	for i, flag := range flags {
		packed[i/8] |= flag << (i % 8)
	}
	return packed
}
