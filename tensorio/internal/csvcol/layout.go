package csvcol

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

const (
	sampleRows = 100
	maxColumns = 100_000
)

// layout is what the start of a file says about it.
type layout struct {
	dialect
	names []string
	head  []row // the first rows under the header
	body  int   // where the rows start
	spare bool  // the last column has no name, as when each line ends in a delimiter
}

// row is a row of the sample that is not blank.
type row struct {
	line, start, end int
	cells            []string
	filled           int
	spaced, quoted   bool // all its cells are
}

// sample is the first rows of a file, as one dialect would cut them.
type sample struct {
	dialect
	rows           []row
	width, agreers int // the commonest number of cells, and how many rows have it
}

func findLayout(t source.Text, usualDelimiter byte, o Options) layout {
	delimiters := []byte{usualDelimiter, ';', '\t', '|', ','}
	if o.Delimiter != 0 {
		delimiters = []byte{o.Delimiter}
	}
	var best sample
	firstLine := 1
	if o.Header != nil {
		firstLine = *o.Header
	}
	const enough, longest = 8, 64 << 20
	for size, whole := 64<<10, false; len(best.rows) < enough && !whole && size <= longest; size *= 4 {
		var head []byte
		head, whole = t.Head(size)
		for k, delimiter := range delimiters {
			d := dialect{delimiter: delimiter, quotes: o.Quotes == nil || *o.Quotes, wary: o.Quotes == nil && delimiter == '\t'}
			if s := takeSample(head, d, firstLine, o.Skip); k == 0 || s.beats(best) {
				best = s
			}
		}
		if whole && len(best.rows) == 0 {
			best.reportFault(head)
		}
	}
	if len(best.rows) == 0 {
		panic(source.Errorf("the file has no header and no rows, from line %d on", max(firstLine, 1)))
	}
	return best.layout(o)
}

// reportFault scans a text again, to report what ended its sample.
func (s sample) reportFault(text []byte) {
	for in := (scanner{dialect: s.dialect, Block: source.Block{Text: text, Line: 1}}); in.at < len(text); {
		in.row()
	}
}

func takeSample(head []byte, d dialect, firstLine int, skip []int) sample {
	s, counts := sample{dialect: d}, map[int]int{}
	in := scanner{dialect: d, Block: source.Block{Text: slices.Clone(head), Line: 1}}
	in.spaced = d.delimiter != ' '
	// A fault counts against this dialect here, and is reported if the whole file is read in it.
	_ = source.Catch(func() {
		for line := 1; in.at < len(head) && len(s.rows) < sampleRows; {
			r := row{line: line, start: in.at}
			in.cells = in.cells[:0]
			in.row()
			r.end = min(in.at, len(head))
			line = source.Block{Text: head[r.start:], Line: line}.LineAt(r.end - r.start)
			if in.allBlank(in.cells) || r.line < firstLine || slices.Contains(skip, r.line) {
				continue
			}
			for _, c := range in.cells[:min(len(in.cells), maxColumns+1)] {
				text := in.unguarded(c)
				if !in.isQuoted(c) {
					text = trim(text)
				}
				if r.cells = append(r.cells, string(text)); !in.isBlank(c) {
					r.filled++
				}
			}
			r.spaced = len(in.cells) > 1 && !slices.ContainsFunc(in.cells[1:], func(c cell) bool { return !followsSpace(in.Text, c) })
			r.quoted = !slices.ContainsFunc(in.cells, func(c cell) bool { return !in.isQuoted(c) })
			s.rows = append(s.rows, r)
			if counts[len(r.cells)]++; counts[len(r.cells)] > s.agreers || counts[len(r.cells)] == s.agreers && len(r.cells) > s.width {
				s.width, s.agreers = len(r.cells), counts[len(r.cells)]
			}
		}
	})
	return s
}

func followsSpace(text []byte, c cell) bool {
	return bytes.HasSuffix(bytes.TrimSuffix(text[:c.start], []byte(`"`)), []byte(" "))
}

// beats reports whether s explains the rows better: more of them agree on a width of over one cell. Where
// as many agree, semicolons and tabs win over commas, which are likelier inside a cell.
func (s sample) beats(other sample) bool {
	score := func(s sample) int {
		if s.width < 2 {
			return 0
		}
		return s.agreers
	}
	if score(s) == score(other) && score(s) > 0 {
		return other.delimiter == ',' && s.delimiter != '|' && s.width >= other.width
	}
	return score(s) > score(other)
}

// isTitle reports whether a row above the header is too empty to be one.
func (s sample) isTitle(r row) bool {
	if len(r.cells) < s.width {
		return 2*r.filled <= s.width || strings.HasPrefix(r.cells[0], "#")
	}
	// A spreadsheet pads its title with empty cells.
	return r.filled == 1 && r.cells[0] != "" && slices.ContainsFunc(s.rows, func(below row) bool { return below.filled > 1 })
}

func (s sample) layout(o Options) layout {
	first := 0
	for o.Header == nil && first < len(s.rows)-1 && s.isTitle(s.rows[first]) {
		first++
	}
	header := s.rows[first]
	if len(header.cells) > maxColumns {
		panic(source.OnLine(header.line, "the table has more than %d columns", maxColumns))
	}
	// With two columns, a title and a header look just like a header and a row whose cell holds the delimiter.
	if first == 1 && s.width == 2 && len(s.rows[0].cells) == 1 && s.rows[0].end == header.start && !strings.Contains(s.rows[0].cells[0], " ") && !strings.HasPrefix(s.rows[0].cells[0], "#") {
		panic(source.OnLine(s.rows[0].line, "this line may be a title, or the name of a single column; say tensorio.Header(%d), or set another tensorio.Delimiter", header.line))
	}
	if below := s.rows[min(first+1, len(s.rows)-1)]; o.Header == nil && 2*header.filled <= below.filled && header.filled > 1 {
		panic(source.OnLine(header.line, "this row leaves most columns without a name; say tensorio.Header(%d) if it is the header, or tensorio.Header(%d) if the next is", header.line, below.line))
	}
	if o.Delimiter == 0 && s.splitsAtSpaces() {
		panic(source.OnLine(header.line, "spaces seem to separate the cells; say tensorio.Delimiter(' ') if they do, or tensorio.Delimiter(',') for a single column"))
	}
	l := layout{dialect: s.dialect, head: s.rows[first+1:], body: header.end}
	l.spaced = header.spaced
	if o.Header != nil && *o.Header == 0 || o.Header == nil && !s.onlyQuoted(header) && header.isData(first > 0) {
		l.head, l.body, header.cells = s.rows[first:], header.start, make([]string, len(header.cells))
	}
	l.spare = len(header.cells) > 1 && header.cells[len(header.cells)-1] == ""
	taken := map[string]int{}
	for k, name := range header.cells {
		name = cmp.Or(name, fmt.Sprint("column", k+1))
		for base := name; taken[name] > 0; {
			taken[base]++
			name = fmt.Sprint(base, "_", taken[base])
		}
		taken[name], l.names = 1, append(l.names, name)
	}
	return l
}

// splitsAtSpaces reports whether a single column has the same count of words in every row, and numbers among them.
func (s sample) splitsAtSpaces() bool {
	count := len(strings.Fields(s.rows[0].cells[0]))
	return s.width == 1 && count > 1 && len(s.rows) > 1 && !slices.ContainsFunc(s.rows[1:], func(r row) bool {
		words := strings.Fields(r.cells[0])
		return r.quoted || len(words) != count || !slices.ContainsFunc(words, isNumber)
	})
}

// onlyQuoted reports whether quotes set a row apart from the last, as they do names from numbers.
func (s sample) onlyQuoted(r row) bool {
	return r.quoted && (len(s.rows) == 1 || !s.rows[len(s.rows)-1].quoted)
}

// isData reports whether what should be a header is clearly a row of numbers, and refuses one that may be.
func (r row) isData(belowTitle bool) bool {
	numbers, floats, found := 0, 0, ""
	onlyNumbers := !slices.ContainsFunc(r.cells, func(text string) bool { return !isNumber(text) })
	for _, text := range r.cells {
		if !onlyNumbers && !strings.ContainsAny(text, "0123456789") { // beside other words, inf and nan make good names
			continue
		}
		_, pointed := parseNumber([]byte(text), '.')
		_, commaed := parseNumber([]byte(text), ',')
		if as := max(pointed, commaed); as != notNumber {
			numbers, found = numbers+1, cmp.Or(found, text)
			if as == float {
				floats++
			}
		}
	}
	if numbers == 0 {
		return false
	}
	if numbers == r.filled && floats > 0 && !belowTitle {
		return true
	}
	panic(source.OnLine(r.line, "this row holds the number %.20s, so it may not name the columns; say tensorio.Header(%d) if it does, "+
		"or tensorio.Header(0) if no row does", found, r.line))
}
