// Package listing prints values. It describes one as a page, which holds only what there is room to
// show and so costs the same for a value of any size, and renders that as text or as HTML.
package listing

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Room is the space for a page.
type Room struct {
	Width int // in columns of text
	Rows  int // of its table
	// Tree says that cells can be opened, so sequences of sequences need no lines of their own.
	Tree bool
}

// Page is a value's type, some lines about it, and a table of its contents.
type Page struct {
	Title styled.Line
	Notes []styled.Line
	Table Table
}

// Table is rows of cells, of which the first Keys of each row label the rest.
type Table struct {
	Keys int
	Head []Row
	Body []Row
}

// Row is the cells of one line. It may end before the table does.
type Row []Cell

// Cell is what stands in one or more columns.
type Cell struct {
	Text  styled.Line
	Extra int     // columns beyond the first
	Right bool    // aligned to the right
	Ruled bool    // a rule shows which columns it covers
	Heat  float64 // from -1 to 1: the value as a share of the largest that it is compared with
	// Open shows more of the cell's value. It is nil when there is no more.
	Open func(Room) Page
}

// gutter is the space between columns, and rule stands between the keys and the rest.
const (
	gutter = 2
	rule   = " │ "
)

func heading(text string, right bool) Cell { return Cell{Text: styled.Faint.Of(text), Right: right} }

// widths returns the width of each column.
func (t Table) widths() []int {
	var widths []int
	// Cells of several columns go last, and widen only what the others leave too narrow.
	for _, spanning := range []bool{false, true} {
		for _, row := range slices.Concat(t.Head, t.Body) {
			column := 0
			for _, cell := range row {
				last := column + cell.Extra
				for len(widths) <= last {
					widths = append(widths, 0)
				}
				if (cell.Extra > 0) == spanning {
					widths[last] += max(cell.Text.Width()-t.across(widths, column, last), 0)
				}
				column = last + 1
			}
		}
	}
	return widths
}

// across returns the width from the start of one column to the end of another.
func (t Table) across(widths []int, first, last int) int {
	width := widths[first]
	for column := first + 1; column <= last; column++ {
		if width += widths[column]; column == t.Keys {
			width += utf8.RuneCountInString(rule)
		} else {
			width += gutter
		}
	}
	return width
}

// before returns what parts a column from the one to its left.
func (t Table) before(column int) styled.Line {
	switch column {
	case 0:
		return nil
	case t.Keys:
		return styled.Faint.Of(rule)
	}
	return styled.Spaces(gutter)
}

func (t Table) width() int {
	widths := t.widths()
	if len(widths) == 0 {
		return 0
	}
	return t.across(widths, 0, len(widths)-1)
}

// roomBeside returns what the keys leave of width.
func (t Table) roomBeside(width int) int {
	return width - t.across(t.widths(), 0, t.Keys-1) - styled.Width(rule)
}

// shade turns the values that cells hold in Heat into shares of the largest.
func shade(cells []*Cell) {
	largest := 0.0
	for _, cell := range cells {
		if math.IsNaN(cell.Heat) || math.IsInf(cell.Heat, 0) {
			cell.Heat = 0
		}
		largest = max(largest, math.Abs(cell.Heat))
	}
	for _, cell := range cells {
		if largest > 0 {
			cell.Heat /= largest
		}
	}
}
