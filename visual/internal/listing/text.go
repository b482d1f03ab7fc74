package listing

import "github.com/tensorrepl/tensorrepl/visual/internal/styled"

// Lines returns the page for a terminal.
func (p Page) Lines(width int) []styled.Line {
	lines := append(p.Title.Wrap(width, 2), p.Notes...)
	t := p.Table
	widths := t.widths()
	for _, rows := range [][]Row{t.Head, t.Body} {
		for _, row := range rows {
			var line styled.Line
			column := 0
			for _, cell := range row {
				align := cell.Text.Left
				if cell.Right {
					align = cell.Text.Right
				}
				line = append(append(line, t.before(column)...), align(t.across(widths, column, column+cell.Extra))...)
				column += cell.Extra + 1
			}
			lines = append(lines, line)
		}
	}
	return lines
}
