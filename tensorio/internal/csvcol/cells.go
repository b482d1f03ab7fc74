package csvcol

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// dialect is how a file marks its cells.
type dialect struct {
	delimiter byte
	quotes    bool // enclose cells
	// wary is for tab-separated text, which often has quotes as plain characters, so that two of them would
	// swallow the rows between.
	wary bool
	// spaced says that a space follows each delimiter, as people type it.
	spaced bool
}

// cell is where a cell's content lies in its block, without its quotes.
type cell struct{ start, end uint32 }

// scanner cuts a block into cells. It removes the doubling of quotes in place.
type scanner struct {
	dialect
	source.Block
	at    int
	cells []cell
}

func (s *scanner) text(c cell) []byte { return s.Text[c.start:c.end] }

func (s *scanner) isQuoted(c cell) bool {
	return s.quotes && c.start > 0 && s.Text[c.start-1] == '"'
}

func (s *scanner) isBlank(c cell) bool { return len(trim(s.text(c))) == 0 && !s.isQuoted(c) }

func trim(text []byte) []byte {
	if len(text) > 0 && (text[0] <= ' ' || text[len(text)-1] <= ' ') {
		return bytes.Trim(text, " \t")
	}
	return text
}

// row appends the cells of the next row.
func (s *scanner) row() {
	text, at, cells := s.Text, s.at, s.cells
	for {
		for s.spaced && at < len(text) && text[at] == ' ' {
			at++
		}
		c := cell{start: uint32(at)}
		if at < len(text) && text[at] == '"' && s.quotes {
			c, at = s.quoted(at)
		} else {
			at = cellEnd(text, at, s.delimiter)
			c.end = uint32(at)
		}
		if cells = append(cells, c); at == len(text) || text[at] != s.delimiter {
			break
		}
		at++
	}
	if at+1 < len(text) && text[at] == '\r' && text[at+1] == '\n' {
		at++
	}
	s.at, s.cells = at+1, cells
}

// cellEnd finds the next delimiter or line break. Taking eight bytes at a time spares a mispredicted branch for each cell.
func cellEnd(text []byte, at int, delimiter byte) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		a, b, c := word^ones*uint64(delimiter), word^ones*'\n', word^ones*'\r'
		if zeros := ((a-ones)&^a | (b-ones)&^b | (c-ones)&^c) & tops; zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8
		}
	}
	for at < len(text) && text[at] != delimiter && text[at] != '\n' && text[at] != '\r' {
		at++
	}
	return at
}

// closingQuote returns the position of the quote that closes the one at open, or -1.
func closingQuote(text []byte, open int) (at int, doubled bool) {
	for at = open + 1; ; at, doubled = at+2, true {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return -1, false
		}
		if at += next; at+1 == len(text) || text[at+1] != '"' {
			return at, doubled
		}
	}
}

const quotesHint = "if quotes are plain characters in this file, say tensorio.Quotes(false)"

func (s *scanner) quoted(open int) (_ cell, next int) {
	end, doubled := closingQuote(s.Text, open)
	if end < 0 {
		panic(source.OnLine(s.LineAt(open), "a quote opens a cell that is never closed: is the file cut short? Or, %s", quotesHint))
	}
	content := s.Text[open+1 : end]
	if next = end + 1; next < len(s.Text) && s.Text[next] != s.delimiter {
		next = cellEnd(s.Text, next, s.delimiter)
	}
	if len(trim(s.Text[end+1:next])) > 0 {
		panic(source.OnLine(s.LineAt(open), "%.20q follows the closing quote of a cell; double a quote inside a cell or, %s", s.Text[end+1:next], quotesHint))
	}
	if s.wary && bytes.IndexByte(content, '\t') >= 0 && bytes.ContainsAny(content, "\r\n") {
		panic(source.OnLine(s.LineAt(open), "a quoted cell holds tabs and line breaks; if it should, say tensorio.Quotes(true), and %s", quotesHint))
	}
	if doubled {
		size := copy(content, bytes.ReplaceAll(content, []byte(`""`), []byte(`"`)))
		clear(content[size:]) // so that no line break counts twice
		content = content[:size]
	}
	return cell{uint32(open + 1), uint32(open + 1 + len(content))}, next
}

// wholeRows returns the length of the rows in text that have ended.
func (d dialect) wholeRows(text []byte) int {
	if text = text[:source.WholeLines(text)]; !d.quotes {
		return len(text)
	}
	// Nothing is open after a lone quote that ends a word, so the search can usually start near the end.
	for at := len(text); bytes.IndexByte(text[:max(at, 0)], '"') >= 0; { // the search forwards is the quicker
		if at = bytes.LastIndexByte(text[:at], '"'); at > 0 && text[at+1] != '"' && text[at-1] > '"' && text[at-1] != d.delimiter {
			if end := d.rowsFrom(text, at+1); end > 0 {
				return end
			}
			break
		}
	}
	return d.rowsFrom(text, 0)
}

// rowsFrom is wholeRows for whole lines, from a position outside quotes. It gives 0 if no row ends after that.
func (d dialect) rowsFrom(text []byte, outside int) (end int) {
	// Between a cell's closing quote and the next opening one, every line break ends a row.
	for at := outside; ; at++ {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return len(text)
		}
		at += next
		before := at
		for d.spaced && before > 0 && text[before-1] == ' ' {
			before--
		}
		if before > 0 && text[before-1] != d.delimiter && text[before-1] != '\n' && text[before-1] != '\r' {
			continue
		}
		for k := before; k > outside; k-- {
			if text[k-1] == '\n' || text[k-1] == '\r' {
				end = k
				break
			}
		}
		if at, _ = closingQuote(text, at); at < 0 {
			return end
		}
		outside = at
	}
}

// lineCounter finds the lines of rising positions in a block, and counts each line once.
type lineCounter struct {
	source.Block // what is left
	counted      int
}

func (c *lineCounter) lineAt(at int) int {
	c.Line, c.Text, c.counted = c.LineAt(at-c.counted), c.Text[at-c.counted:], at
	return c.Line
}

// table scans the rest of the block into rows of one width, leaving out those that are blank or start on a line to skip.
func (s *scanner) table(width int, skip []int) {
	const pause = 32 // rows, so that a file with no plain ones pays little for the tries
	for lines, wait := (lineCounter{Block: s.Block}), 0; s.at < len(s.Text); wait-- {
		if wait <= 0 && len(skip) == 0 && !s.spaced && !s.plainRows(width) {
			wait = pause
		}
		start, before := s.at, len(s.cells)
		s.row()
		row := s.cells[before:]
		switch first := row[0]; {
		case len(skip) > 0 && slices.Contains(skip, lines.lineAt(start)):
			s.cells = s.cells[:before]
		case len(row) == width && first.start < first.end && s.Text[first.start] > ' ':
		case s.allBlank(row):
			s.cells = s.cells[:before]
		case len(row) == width:
		case len(row) > width && s.allBlank(row[width:]):
			s.cells = s.cells[:before+width]
		default:
			panic(source.OnLine(s.LineAt(start), "this row has %s and the table %s, with %q between them; "+
				"if that is wrong, set tensorio.Header or tensorio.Delimiter, and if the row is not data, say tensorio.Skip(%d)",
				fault.Count(len(row), "cell"), fault.Count(width, "column"), s.delimiter, s.LineAt(start)))
		}
	}
}

func (s *scanner) allBlank(cells []cell) bool {
	for _, c := range cells {
		if !s.isBlank(c) {
			return false
		}
	}
	return true
}
