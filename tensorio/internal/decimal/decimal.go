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

// Reach is how far back [Last] may read, however few the digits.
const Reach = 24

// lastBytes, from position n on, masks the last n bytes of [Reach].
var lastBytes = [2 * Reach]byte{Reach: 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255}

// Last reads the last n bytes of text, up to [MaxDigits], onto the end of value, and reports whether all were digits.
// Its branches tell only short numbers from long ones, which a column seldom mixes.
func Last(text *[Reach]byte, n int, value uint64) (_ uint64, ok bool) {
	mask := (*[Reach]byte)(lastBytes[n:])
	word := func(at int) uint64 {
		return (binary.LittleEndian.Uint64(text[at:]) ^ zeros) & binary.LittleEndian.Uint64(mask[at:])
	}
	low := word(16)
	value, faults := value*powersOfTen[n]+spelt(low), nonDigits(low)
	if n > 5 {
		middle := word(8)
		value, faults = value+spelt(middle)*1e8, faults|nonDigits(middle)
	}
	if n > 13 {
		high := word(0)
		value, faults = value+spelt(high)*1e16, faults|nonDigits(high)
	}
	return value, faults == 0
}

const zeros = 0x3030303030303030

// nonDigits sets the top bit of the first byte that is above 9, and perhaps of later ones.
func nonDigits(word uint64) uint64 { return (word + 0x7676767676767676 | word) & 0x8080808080808080 }

// Leading returns how many digits eight bytes of text start with.
func Leading(word uint64) int { return bits.TrailingZeros64(nonDigits(word^zeros)) >> 3 }

// Value returns the number that the first n of eight bytes spell.
func Value(word uint64, n int) uint64 { return spelt((word ^ zeros) << uint(64-8*n)) }

// spelt returns the number that has a digit in each byte.
func spelt(word uint64) uint64 {
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff // pairs of digits
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

var powersOfTen = [MaxDigits + 1]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// Float returns the float64 nearest to digits/10^decimals, for up to [MaxDigits] decimals.
// Scanning the text again in strconv would take three times as long.
func Float(digits uint64, decimals int) float64 {
	divisor := powersOfTen[decimals]
	if digits < 1e14 { // far enough below 2⁵³ that floats which are printed in full all go the other way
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
