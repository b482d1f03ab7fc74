package csvcol

import (
	"bytes"
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
)

// reading is a way to read a column, or a set of ways.
type reading uint8

const (
	withPoint reading = 1 << iota // numbers such as 1,234.5
	withComma                     // numbers such as 1.234,5
	asBools
	asStrings
	numeric    = withPoint | withComma
	anyReading = numeric | asBools | asStrings
)

func (r reading) mark() byte {
	if r == withComma {
		return ','
	}
	return '.'
}

// part is a block's share of a column.
type part struct {
	rows   int
	fits   reading // every way in which the cells can be read
	holds  reading // those which give the values below
	valid  []bool  // nil if there is no null
	values *array.Array

	words                     []uint64 // in place of values, for numbers
	floats, negative, exceeds bool     // exceeds: an integer fits only uint64
	inexact                   bool     // float64 would change an integer
	point, comma              example  // of numbers written with each

	placeholder  example // in strings that are otherwise numbers or null
	amongNumbers bool
}

type example struct {
	text string
	line int
}

// cells are those of one column of a block.
type cells struct {
	*scanner
	column, width int
	name          string
	missing       []string
	arena         *column.Arena
}

func (c *cells) rows() int         { return len(c.cells) / c.width }
func (c *cells) cell(row int) cell { return c.cells[row*c.width+c.column] }

func (c *cells) declaredMissing(text []byte) bool {
	return slices.Contains(c.missing, string(text))
}

func (p *part) setNull(row int) {
	if p.valid == nil {
		p.valid = slices.Repeat([]bool{true}, p.rows)
	}
	p.valid[row] = false
}

// read returns the cells in the first of the allowed ways that fits them.
func (c *cells) read(allowed reading) *part {
	mayBeNumbers := allowed&numeric != 0
	for _, r := range []reading{withPoint, withComma} {
		if allowed&r != 0 {
			if p := c.numbers(r, allowed); p != nil {
				return p
			}
			allowed &^= r
		}
	}
	if allowed&asBools != 0 {
		if p := c.bools(); p != nil {
			return p
		}
	}
	p := c.strings()
	if mayBeNumbers {
		p.placeholder, p.amongNumbers = c.placeholder()
	}
	return p
}

// numbers returns nil if a cell is no number.
func (c *cells) numbers(r, allowed reading) *part {
	p := &part{rows: c.rows(), fits: allowed &^ asBools, holds: numeric}
	mark, other, seen, empty := r.mark(), numeric&^r, 0, 0
	if p.rows == 0 {
		return &part{fits: allowed, holds: anyReading}
	}
	var signs uint64
	if first := trim(c.text(c.cell(0))); len(first) > 0 && !isMissing(first) && !c.declaredMissing(first) {
		if _, found := parseNumber(first, mark); found == notNumber {
			return nil // before taking memory, since most columns of strings end here
		}
	}
	p.words = column.Take[uint64](c.arena, p.rows)
	for row := 0; ; row++ {
		stop, read := row, uint64(0)
		if c.missing == nil && !p.floats {
			stop, read = c.plainIntegers(p.words, row)
		} else if c.missing == nil && p.holds == r && p.fits&other == 0 {
			stop = c.plainFloats(p.words, row, mark)
		}
		if row, seen, signs = stop, seen+stop-row, signs|read; row == p.rows {
			break
		}
		at := c.cell(row)
		text := c.text(at)
		if len(text) > 0 && (text[0] <= ' ' || text[len(text)-1] <= ' ') { // spares the others a call
			text = trim(text)
		}
		word, found := uint64(0), notNumber
		if len(text) > 0 && (c.missing == nil || !c.declaredMissing(text)) {
			if word, found = parseNumber(text, mark); found == notNumber && !isMissing(text) {
				return nil
			}
		} else if at.start == at.end && !c.isQuoted(at) {
			empty++
		}
		if found == notNumber {
			p.words[row] = 0
			p.setNull(row)
			continue
		}
		seen++
		// Once a mark has ruled the other reading out, more say nothing. In an integer, one stands before the thousands.
		if (p.holds != r || p.fits&other != 0) && (found != integer || len(text) > 4 && text[len(text)-4] < '0') {
			c.noteMarks(p, at, r)
		}
		if found == float && p.floats || found == integer && !p.floats {
			p.words[row], signs = word, signs|word
		} else {
			p.convert(row, word, found)
		}
	}
	p.negative = signs>>63 != 0
	if seen == 0 {
		p.fits, p.holds = allowed, numeric|asBools
	}
	if empty == p.rows {
		p.holds = anyReading
	}
	return p
}

// noteMarks notes what a number's points and commas say about the reading of its column.
func (c *cells) noteMarks(p *part, at cell, r reading) {
	text := trim(c.text(at))
	point, comma := bytes.IndexByte(text, '.') >= 0, bytes.IndexByte(text, ',') >= 0
	if !point && !comma {
		return
	}
	if point && p.point.line == 0 {
		p.point = example{string(text), c.LineAt(int(at.start))}
	}
	if comma && p.comma.line == 0 {
		p.comma = example{string(text), c.LineAt(int(at.start))}
	}
	p.holds = r
	if other := numeric &^ r; p.fits&other != 0 {
		if _, found := parseNumber(text, other.mark()); found == notNumber {
			p.fits &^= other
		}
	}
}

// convert stores a number of another sort than the part's so far.
func (p *part) convert(row int, word uint64, found sort) {
	if found == float {
		p.toFloats(row)
	} else if p.exceeds = p.exceeds || found == unsigned; p.floats {
		word = p.asFloat(word)
	}
	p.words[row] = word
}

// toFloats converts the integers before a row.
func (p *part) toFloats(row int) {
	p.floats = true
	for i, word := range p.words[:row] {
		p.words[i] = p.asFloat(word)
	}
}

func (p *part) asFloat(word uint64) uint64 {
	const exact = 1 << 53
	p.inexact = p.inexact || p.exceeds || int64(word) > exact || int64(word) < -exact
	return math.Float64bits(float64(int64(word)))
}

// bools returns nil if a cell is no bool.
func (c *cells) bools() *part {
	p := &part{rows: c.rows(), fits: asBools | asStrings, holds: asBools}
	var values []bool
	for row := range p.rows {
		text := trim(c.text(c.cell(row)))
		value, ok := parseBool(text)
		if isMissing(text) || c.declaredMissing(text) {
			p.setNull(row)
		} else if !ok {
			return nil
		}
		values = append(values, value)
	}
	p.values = array.NewLeaf(column.Adopt(dtype.Bool, values))
	return p
}

func (c *cells) strings() *part {
	p, size := &part{rows: c.rows(), fits: asStrings, holds: asStrings}, 0
	for row := range p.rows {
		at := c.cell(row)
		size += int(at.end - at.start)
	}
	offsets, content := column.Take[int](c.arena, p.rows+1), column.Take[byte](c.arena, size)[:0]
	offsets[0] = 0
	for row := range p.rows {
		at := c.cell(row)
		if text := c.text(at); len(text) == 0 && !c.isQuoted(at) || c.missing != nil && c.declaredMissing(text) {
			p.setNull(row)
		} else {
			if len(text) > 0 && text[0] == '\'' {
				text = c.unguarded(at)
			}
			content = append(content, text...)
		}
		offsets[row+1] = len(content)
	}
	p.values = array.NewText(column.Adopt(dtype.Int64, offsets), column.Adopt(dtype.Uint8, content))
	return p
}

// unguarded returns a cell's text without the apostrophe that [Write] puts before what looks like a formula.
func (s *scanner) unguarded(c cell) []byte {
	text := s.text(c)
	if len(text) > 1 && text[0] == '\'' && s.isQuoted(c) && needsGuard(text[1:]) {
		return text[1:]
	}
	return text
}
