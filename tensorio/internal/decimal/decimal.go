// Package decimal turns the digits that a parser has already scanned into floats.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// MaxDigits is how many digits always fit a uint64.
const MaxDigits = 19

// Digits reads the digits that text starts with onto the end of value, which may overflow.
func Digits(text []byte, value uint64) (_ uint64, count int) {
	// Eight bytes at a time, where the memory has that many: a loop over digits mispredicts its end.
	for count+8 <= cap(text) {
		word := binary.LittleEndian.Uint64(text[count : count+8])
		n := min(Leading(word), len(text)-count)
		if value, count = value*powersOfTen[n]+Value(word, n), count+n; n < 8 {
			return value, count
		}
	}
	for ; count < len(text) && text[count]-'0' <= 9; count++ {
		value = value*10 + uint64(text[count]-'0')
	}
	return value, count
}

// Leading returns how many digits eight bytes of text start with.
func Leading(word uint64) int {
	word ^= 0x3030303030303030
	return bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3
}

// Value returns the number that the first n of eight bytes spell.
func Value(word uint64, n int) uint64 {
	word = (word & 0x0f0f0f0f0f0f0f0f) << uint(64-8*n)
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff // pairs of digits
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

var powersOfTen = [MaxDigits + 1]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// Float returns the float64 nearest to digits/10^decimals, for up to [MaxDigits] decimals.
// Scanning the text again in strconv would take three times as long.
func Float(digits uint64, decimals int) float64 {
	divisor := powersOfTen[decimals]
	if digits < 1<<53 {
		return float64(int64(digits)) / float64(divisor) // both are exact, so the quotient is correctly rounded
	}
	// A quotient of over 60 bits, made odd if there is a remainder, rounds to 53 bits as the exact one does.
	up, down := bits.LeadingZeros64(digits), bits.LeadingZeros64(divisor)
	digits <<= up
	quotient, remainder := bits.Div64(digits>>2, digits<<62, divisor<<down)
	if remainder != 0 {
		quotient |= 1
	}
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+down-up-62)<<52)
}
