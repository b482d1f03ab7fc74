package tty

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Style is the parameters of a Select Graphic Rendition sequence. The zero Style is plain.
type Style string

// Apply returns text in the style.
func (s Style) Apply(text string) string {
	if s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// Cell is one character as a reader sees it.
type Cell struct {
	Text  string
	Width int
	Style Style
}

// Row is one line of the screen.
type Row []Cell

// tabWidth is the columns that a tab takes in code.
const tabWidth = 4

// Cells splits text into cells, each with its byte offset.
// Control characters become visible, so no text can command the terminal.
func Cells(text string, style Style) iter.Seq2[int, Cell] {
	return func(yield func(int, Cell) bool) {
		for rest, state := text, -1; rest != ""; {
			offset, cell := len(text)-len(rest), Cell{Style: style}
			cell.Text, rest, cell.Width, state = uniseg.FirstGraphemeClusterInString(rest, state)
			r, _ := utf8.DecodeRuneInString(cell.Text)
			switch {
			case r == '\t':
				cell.Text, cell.Width = strings.Repeat(" ", tabWidth), tabWidth
			case unicode.IsControl(r) || cell.Width == 0 || !utf8.ValidString(cell.Text):
				cell.Text = strings.Trim(strconv.QuoteToASCII(cell.Text), `"`)
				cell.Width = len(cell.Text)
			}
			if !yield(offset, cell) {
				return
			}
		}
	}
}

// Add returns the row with text at its end.
func (r Row) Add(text string, style Style) Row {
	for _, cell := range Cells(text, style) {
		r = append(r, cell)
	}
	return r
}

// Pad returns the row filled with spaces up to width.
func (r Row) Pad(width int, style Style) Row {
	return r.Add(strings.Repeat(" ", max(width-r.Width(), 0)), style)
}

// Width returns the columns that the row takes.
func (r Row) Width() (width int) {
	for _, cell := range r {
		width += cell.Width
	}
	return width
}

// WrapWords returns the row broken at spaces into rows of at most width. A longer word stays whole.
func (r Row) WrapWords(width int) []Row {
	end := 0
	for i, cell := range r {
		if cell.Text == " " && (end == 0 || r[:i].Width() <= width) {
			end = i
		}
	}
	if end == 0 || r.Width() <= width {
		return []Row{r}
	}
	return append([]Row{r[:end:end]}, r[end+1:].WrapWords(width)...)
}

// Fit returns the row cut to width, with the cut marked.
func (r Row) Fit(width int) Row {
	if r.Width() <= width {
		return r
	}
	end := 0
	for ; r[end].Width < width; end++ {
		width -= r[end].Width
	}
	return r[:end:end].Add("…", r[end].Style)
}

// String returns the row with the sequences that style it.
func (r Row) String() string {
	var all, run strings.Builder
	for i, cell := range r {
		run.WriteString(cell.Text)
		if i+1 == len(r) || r[i+1].Style != cell.Style {
			all.WriteString(cell.Style.Apply(run.String()))
			run.Reset()
		}
	}
	return all.String()
}

// StyledRow is the reverse of [Row.String].
func StyledRow(text string) Row {
	var row Row
	var style Style
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		row = row.Add(before, style)
		if !found {
			return row
		}
		parameters, rest, _ := strings.Cut(after, "m")
		if text, style = rest, Style(parameters); style == "0" {
			style = ""
		}
	}
}
