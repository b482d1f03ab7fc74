package listing

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lines returns the page for a terminal.
func (p Page) Lines(width int) []styled.Line {
	lines := append(p.Title.Wrap(width, 2), p.Notes...)
	t := p.Table
	widths := t.widths()
	for _, row := range slices.Concat(t.Head, t.Body) {
		var line styled.Line
		column := 0
		for _, cell := range row {
			line = append(append(line, t.before(column)...), cell.fill(t.across(widths, column, column+cell.Extra))...)
			column += cell.Extra + 1
		}
		lines = append(lines, line)
	}
	return lines
}

func (c Cell) fill(width int) styled.Line {
	switch spare := width - c.Text.Width(); {
	case c.Right:
		return c.Text.Right(width)
	case c.Ruled && spare > 1:
		return styled.Concat(c.Text, styled.Spaces(1), styled.Faint.Repeat("─", spare-1))
	}
	return c.Text.Left(width)
}
