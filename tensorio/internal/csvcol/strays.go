package csvcol

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Units, totals and notes are written for people. Loaded as data they would turn numbers into strings or count
// twice, and dropped on a guess they could lose a row, so the checks here ask.

// edgeRows is how many rows at each end of a table may be something other than data.
const edgeRows = 8

func isNumber(text string) bool {
	if text == "" {
		return false
	}
	_, pointed := parseNumber([]byte(text), '.')
	_, commaed := parseNumber([]byte(text), ',')
	return max(pointed, commaed) != notNumber
}

func isWord(text string) bool { return strings.Trim(text, "+0123456789") != "" && !isNumber(text) }

func notData(lines []int, cause string) error {
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(lines), "[]"), " ", ", ")
	return source.OnLine(lines[0], "%s; say tensorio.Skip(%s) to leave out what is not data, or tensorio.Keep(%s) to load it", cause, list, list)
}

// checkStart refuses the few rows without numbers that put words in columns of numbers: units under the header,
// the true header under a title, a comment, or the header of a second table.
func (l layout) checkStart(allowed []reading, o Options) {
	hasNumber := func(r row) bool { return slices.ContainsFunc(r.cells, isNumber) }
	wordIn := func(r row, k int) bool {
		return k < len(r.cells) && isWord(r.cells[k]) && !isMissing([]byte(r.cells[k])) && !slices.Contains(o.Missing, r.cells[k])
	}
	data := slices.DeleteFunc(slices.Clone(l.head), func(r row) bool { return !hasNumber(r) })
	var columns []int // of numbers
	numbers := 0
	for k := range l.names {
		if allowed[k]&numeric == 0 || slices.ContainsFunc(data, func(r row) bool { return wordIn(r, k) }) {
			continue
		}
		before := numbers
		for _, r := range data {
			if k < len(r.cells) && isNumber(r.cells[k]) {
				numbers++
			}
		}
		if numbers > before {
			columns = append(columns, k)
		}
	}
	var lines []int
	var cause string
	for _, r := range l.head {
		if len(r.cells) < len(l.names) || slices.Contains(o.Keep, r.line) || hasNumber(r) {
			continue
		}
		words := slices.DeleteFunc(slices.Clone(columns), func(k int) bool { return !wordIn(r, k) || isPlaceholder([]byte(r.cells[k])) || isDecorated(r.cells[k]) })
		if len(words) == 0 || len(words) == 1 && r.line > data[0].line { // one word among numbers makes a column of strings
			continue
		}
		if lines = append(lines, r.line); len(lines) > 1 {
			continue
		}
		cause = fmt.Sprintf("this row has words such as %.40q where column %s has numbers", r.cells[words[0]], array.Label(l.names[words[0]]))
		if r.line < data[0].line {
			cause += ", like a row of units; if a row here names the columns, give its line to tensorio.Header"
		}
	}
	if len(lines) > 0 && len(lines) <= edgeRows && len(lines) <= numbers && numbers > 1 {
		panic(notData(lines, cause))
	}
}

// lastRow is what [layout.checkEnd] needs of a row.
type lastRow struct {
	line, filled int
	label        string // its first cell that is not blank
	indented     bool   // that is not in the first column
	numbers      bool   // another cell is a number
}

// lastRows describes the end of a block's table.
func (s *scanner) lastRows(width int) []lastRow {
	rows := make([]lastRow, min(len(s.cells)/width, edgeRows))
	lines := lineCounter{Block: s.Block}
	for i := range rows {
		r, cells := &rows[i], s.cells[len(s.cells)-(len(rows)-i)*width:][:width]
		r.line, r.indented = lines.lineAt(int(cells[0].start)), s.isBlank(cells[0])
		for _, c := range cells {
			if s.isBlank(c) {
				continue
			}
			if r.filled++; r.filled == 1 {
				r.label = string(trim(s.text(c)))
			} else if !r.numbers {
				r.numbers = isNumber(string(trim(s.text(c))))
			}
		}
	}
	return rows
}

// checkEnd refuses totals and notes in the last rows of a table.
func (l layout) checkEnd(rows []lastRow, table *array.Array, keep []int) {
	var lines []int
	var cause string
	for back := 1; back <= min(len(rows), edgeRows, table.Len()-1); back++ {
		r := rows[len(rows)-back]
		found := l.doubt(r, table, table.Len()-back)
		if found == "" || slices.Contains(keep, r.line) {
			break
		}
		lines, cause = slices.Insert(lines, 0, r.line), found
	}
	if lines != nil {
		panic(notData(lines, cause))
	}
}

// doubt says why a row of a table may not be data, or nothing.
func (l layout) doubt(r lastRow, table *array.Array, row int) string {
	switch {
	case r.numbers && namesTotal(r.label):
		return fmt.Sprintf("%.40q looks like a row of totals", r.label)
	case r.indented && sumsRowsAbove(table, row):
		return "this row has no label and holds the sums of those above, like a row of totals"
	case l.isNote(r):
		return fmt.Sprintf("%.40q looks like a note under the table", r.label)
	}
	return ""
}

func namesTotal(label string) bool {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return r == ' ' || r == ':' })
	return len(words) > 0 && len(words) <= 2 && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(strings.Fields("total totals subtotal totale totaal totalt sum summe summa suma soma somme gesamt gesamtergebnis insgesamt razem итого всего 合计 总计 合計 総計 합계"), word) ||
			len(words) == 1 && (word == "average" || word == "mean" || label == "All") // All is pandas' margin
	})
}

// sumsRowsAbove reports whether each number in a row adds up two or more above it.
func sumsRowsAbove(table *array.Array, row int) (found bool) {
	for _, field := range table.Fields() {
		if !field.DType().IsNumber() || field.IsNull(row) {
			continue
		}
		values, sum, terms := column.View[float64](device.Cast(field.Data(), dtype.Float64)), 0.0, 0
		for _, v := range values[:row] {
			if v != 0 {
				sum, terms = sum+v, terms+1
			}
		}
		const rounding = 1e-6
		if !(math.Abs(sum-values[row]) <= rounding*math.Abs(sum)) {
			return false
		}
		found = found || terms > 1
	}
	return found
}

// isNote reports whether a row has only a first cell, and one unlike those of the full rows at the table's start.
func (l layout) isNote(r lastRow) bool {
	if r.filled != 1 || r.indented || !isWord(r.label) || isMissing([]byte(r.label)) {
		return false
	}
	shape := func(text string) [3]bool {
		return [3]bool{isNumber(text), strings.Contains(text, " "), strings.Contains(text, ": ") || strings.IndexAny(text, "#*(") == 0}
	}
	full := slices.DeleteFunc(slices.Clone(l.head), func(above row) bool { return above.filled < 2 || above.line >= r.line })
	return len(full) > 0 && !slices.ContainsFunc(full, func(above row) bool { return shape(above.cells[0]) == shape(r.label) })
}

// placeholder returns the first cell that stands in for a number, if all the others are numbers or null.
func (c *cells) placeholder() (first example, amongNumbers bool) {
	for row := range c.rows() {
		at := c.cell(row)
		switch text := trim(c.text(at)); {
		case isMissing(text) || c.declaredMissing(text):
		case isNumber(string(text)):
			amongNumbers = true
		case string(text) != c.name && !isPlaceholder(text) && !isDecorated(string(text)):
			return example{}, false
		case first.line == 0:
			first = example{string(text), c.LineAt(int(at.start))}
		}
	}
	return first, amongNumbers
}

// isPlaceholder reports whether a cell is a mark such as - or ?, a word for nothing, or a spreadsheet's error.
func isPlaceholder(text []byte) bool {
	switch string(bytes.ToLower(text)) {
	case "na", "n/a", "n.a.", "n.d.", "null", "none", "nil", "missing", "#name?", "#div/0!", "#value!", "#ref!", "#num!", "#null!":
		return true
	}
	return !bytes.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// isDecorated reports whether a cell is a number with signs around it or spaces in it, such as (7.5), <0.01, 5% or 1 234.
func isDecorated(text string) bool {
	bare := strings.TrimFunc(text, func(r rune) bool { return strings.ContainsRune("()<>~≈%* ", r) || unicode.Is(unicode.Sc, r) })
	return isNumber(strings.ReplaceAll(strings.TrimSuffix(bare, "-"), " ", "\u00a0"))
}

// checkPlaceholders refuses a column that only placeholders keep from being numbers.
func checkPlaceholders(parts []*part, name string, keep []int) {
	var first example
	numbers := false
	for _, p := range parts {
		if p.fits&numeric == 0 && p.placeholder.line == 0 {
			return
		}
		if numbers = numbers || p.amongNumbers || p.fits&numeric != 0 && p.holds&asBools == 0; first.line == 0 {
			first = p.placeholder
		}
	}
	switch {
	case !numbers || first.line == 0 || slices.Contains(keep, first.line):
	case first.text == name:
		panic(notData([]int{first.line}, "this row repeats the header"))
	case isDecorated(first.text):
		panic(source.OnLine(first.line, "%.40q in column %s is not a plain number, as others there are; write it as one, "+
			"or keep the column as typed with tensorio.Strings(%q)", first.text, array.Label(name), name))
	default:
		panic(source.OnLine(first.line, "%.40q stands among the numbers of column %s; if it means null, say tensorio.Missing(%.40q), "+
			"or keep the column as typed with tensorio.Strings(%q)", first.text, array.Label(name), first.text, name))
	}
}
