package csvcol

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/decimal"
)

// sort is what a cell turns out to be when it is read as a number.
type sort uint8

const (
	notNumber sort = iota
	integer        // fits int64
	unsigned       // fits only uint64
	float
)

func otherMark(mark byte) byte { return '.' + ',' - mark }

// parseNumber reads a cell that is not empty, with a decimal mark, into the bits of its value. Identifiers are
// not numbers: 007, +4930123456, and integers too long for 64 bits.
func parseNumber(text []byte, mark byte) (word uint64, _ sort) {
	var minus uint64 // a number, since a branch on signs would be a coin toss
	if text[0] == '-' {
		minus = 1
	}
	digits := text[minus:]
	value, whole := decimal.Digits(digits, 0)
	switch {
	case whole == 0 || whole > 1 && digits[0] == '0':
	case whole == len(digits) && whole < decimal.MaxDigits:
		return (value ^ -minus) + minus, integer
	case whole < len(digits) && digits[whole] == mark:
		value, decimals := decimal.Digits(digits[whole+1:], value)
		if count := whole + decimals; count+1 == len(digits) && (count <= decimal.MaxDigits || digits[0] == '0' && decimals <= decimal.MaxDigits) {
			return math.Float64bits(decimal.Float(value, decimals)) | minus<<63, float
		}
	}
	return parseRareNumber(text, mark)
}

func parseRareNumber(text []byte, mark byte) (word uint64, _ sort) {
	if digits, typeset := bytes.CutPrefix(text, []byte("−")); typeset {
		text = append([]byte("-"), digits...)
	}
	var room [40]byte
	digits := bytes.TrimLeft(text, "+-")
	_, whole := decimal.Digits(digits, 0)
	const shortestPhoneNumber = 7
	if whole > 1 && digits[0] == '0' || text[0] == '+' && whole == len(digits) && whole >= shortestPhoneNumber {
		return 0, notNumber
	}
	plain, rest := append(room[:0], text[:len(text)-len(digits)+whole]...), digits[whole:]
	_, size := utf8.DecodeRune(rest)
	for separator := rest[:size]; 1 <= whole && whole <= 3 && digits[0] != '0' && startsGroup(rest, mark) && bytes.HasPrefix(rest, separator); {
		if _, count := decimal.Digits(rest[size:], 0); count != 3 {
			return 0, notNumber
		}
		plain, rest = append(plain, rest[size:size+3]...), rest[size+3:]
	}
	if len(rest) == 0 {
		if value, err := strconv.ParseInt(string(plain), 10, 64); err == nil {
			return uint64(value), integer
		}
		if value, err := strconv.ParseUint(string(plain), 10, 64); err == nil {
			return value, unsigned
		}
		return 0, notNumber
	}
	for _, b := range rest {
		if b == otherMark(mark) || b == '_' || b|0x20 == 'x' { // strconv would take Go's literals
			return 0, notNumber
		} else if b == mark {
			b = '.'
		}
		plain = append(plain, b)
	}
	value, err := strconv.ParseFloat(string(plain), 64)
	if err != nil {
		return 0, notNumber
	}
	return math.Float64bits(value), float
}

// startsGroup reports whether the rest of a number starts with what separates thousands. An ordinary space does only
// before a fraction, since 555 123 456 may be an identifier.
func startsGroup(rest []byte, mark byte) bool {
	switch r, _ := utf8.DecodeRune(rest); r {
	case rune(otherMark(mark)), '\u00a0', '\u202f', '\'', '’':
		return true
	case ' ':
		return bytes.IndexByte(rest, mark) >= 0
	}
	return false
}

// isMissing reports whether a cell among numbers or bools means null, as R, pandas, SQL and spreadsheets write it.
func isMissing(text []byte) bool {
	switch string(text) {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None", `\N`:
		return true
	}
	return false
}

func parseBool(text []byte) (value, ok bool) {
	switch string(text) {
	case "true", "True", "TRUE":
		return true, true
	case "false", "False", "FALSE":
		return false, true
	}
	return false, false
}
