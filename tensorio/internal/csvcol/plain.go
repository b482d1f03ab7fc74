package csvcol

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/decimal"
)

// This file holds the loops for what most of a large file is. Each stops before anything unusual, and leaves
// that to the general code. They have few branches that depend on the length of a cell, which would be mispredicted.

// plainRows scans rows of a width that start with neither a space nor an empty cell, and whose quotes enclose
// neither quotes nor line breaks. It reports whether there were any.
func (s *scanner) plainRows(width int) bool {
	text, cells, from := s.Text, s.cells, s.at
	start, kept, quotes := from, len(cells), 0 // so far in this cell
scan:
	for base := from; base+64 < len(text); base += 64 {
		for marks := marksIn((*[64]byte)(text[base:]), s.delimiter); marks != 0; marks &= marks - 1 {
			end := base + bits.TrailingZeros64(marks)
			switch {
			case end < start: // the second half of \r\n
				continue
			case text[end] == '"' && s.quotes && (quotes == 1 || end == start):
				quotes++
				continue
			case quotes == 0:
				cells = append(cells, cell{uint32(start), uint32(end)})
			case quotes == 1 && text[end] == s.delimiter:
				continue
			case quotes == 2 && text[end-1] == '"':
				cells, quotes = append(cells, cell{uint32(start + 1), uint32(end - 1)}), 0
			default:
				break scan
			}
			start = end + 1
			if len(cells)-kept < width {
				if text[end] != s.delimiter {
					break scan
				}
				continue
			}
			if text[end] == '\r' && text[start] == '\n' {
				start++
			}
			if first := cells[kept]; text[start-1] != '\n' || first.start == first.end || text[first.start] <= ' ' {
				break scan
			}
			s.at, kept = start, len(cells)
		}
	}
	s.cells = cells[:kept]
	return s.at > from
}

// marksIn has a bit for each byte that is the delimiter, a quote, or a control character up to \r.
func marksIn(text *[64]byte, delimiter byte) (marks uint64) {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for at := 56; at >= 0; at -= 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		low, other := word&lows, word^ones*uint64(delimiter)
		// Each sum carries into the top bit of a byte that is not what it looks for.
		plain := ((low^ones*'"'+lows)&(low+ones*(0x7f-'\r')) | word) & (other&lows + lows | other)
		marks = marks<<8 | (^plain>>7&ones)*0x0102040810204080>>56
	}
	return marks
}

// plainIntegers reads cells such as -120 into words, from a row on. It returns the row at which it stopped, and
// the bits of all that it read.
func (c *cells) plainIntegers(words []uint64, row int) (stop int, signs uint64) {
	text, all, width := c.Text, c.cells[c.column:], c.width
	for ; row < len(words); row++ {
		at := all[row*width]
		if !at.hasMargins(text) {
			break
		}
		start, minus := at.unsigned(text)
		n := int(at.end) - start
		if n <= 0 || n >= decimal.MaxDigits || text[start] == '0' && n > 1 {
			break
		}
		value, ok := decimal.Last(at.ending(text), n, 0)
		if !ok {
			break
		}
		words[row] = (value ^ -minus) + minus
		signs |= words[row]
	}
	return row, signs
}

// plainFloats is plainIntegers for cells such as -1.25.
func (c *cells) plainFloats(words []uint64, row int, mark byte) (stop int) {
	text, all, width := c.Text, c.cells[c.column:], c.width
	for ; row < len(words); row++ {
		at := all[row*width]
		if !at.hasMargins(text) {
			break
		}
		start, minus := at.unsigned(text)
		head := binary.LittleEndian.Uint64(text[start : start+8])
		whole, zero := decimal.Leading(head), one(byte(head) == '0')
		decimals := int(at.end) - start - whole - 1
		if whole == 0 || zero&one(whole > 1) != 0 || text[start+whole] != mark || decimals < 1 || whole-zero+decimals > decimal.MaxDigits {
			break
		}
		value, ok := decimal.Last(at.ending(text), decimals, decimal.Value(head, whole))
		if !ok {
			break
		}
		words[row] = math.Float64bits(decimal.Float(value, decimals)) | minus<<63
	}
	return row
}

// hasMargins reports whether a cell is far enough from the ends of its block to be read a word at a time.
func (c cell) hasMargins(text []byte) bool {
	return c.end >= decimal.Reach && int(c.start)+10 <= len(text)
}

func (c cell) ending(text []byte) *[decimal.Reach]byte {
	return (*[decimal.Reach]byte)(text[c.end-decimal.Reach : c.end])
}

// unsigned returns where a cell goes on after any minus sign, and 1 if there is one.
func (c cell) unsigned(text []byte) (start int, minus uint64) {
	sign := one(text[c.start] == '-')
	return int(c.start) + sign, uint64(sign)
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
