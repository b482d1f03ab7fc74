package editor

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// View returns the frame for a window. Text too tall for it scrolls to keep the cursor in view.
func (e *Editor) View(width, height int) tty.Frame {
	width = max(width-1, 1)
	footer := e.footer(width, height/2)
	height -= len(footer)

	// No line further from the cursor than the window is tall can be in view.
	from, to := e.lineStart(e.cursor), e.lineEnd(e.cursor)
	for range height {
		from, to = e.lineStart(max(from-1, 0)), e.lineEnd(min(to+1, len(e.text)))
	}
	text := e.layOut(from, to, width)
	if rest := e.suggestion(); rest != "" {
		text.Rows[text.Cursor.Row] = text.Rows[text.Cursor.Row].Add(rest, e.Theme.Faint)
	}

	first := sort.SearchInts(text.starts, e.top)
	first = max(min(first, text.Cursor.Row, len(text.Rows)-height), text.Cursor.Row-height+1, 0)
	last := min(first+height, len(text.Rows)) - 1
	e.top = text.starts[first]
	if first > 0 {
		e.markMore(text.Rows[first], "↑")
	}
	if last < len(text.Rows)-1 {
		e.markMore(text.Rows[last], "↓")
	}

	frame := tty.Frame{Rows: slices.Concat(text.Rows[first:last+1], footer), Cursor: text.Cursor}
	for i, row := range frame.Rows {
		frame.Rows[i] = row.Fit(width)
	}
	frame.Cursor = tty.Position{Row: text.Cursor.Row - first, Column: min(text.Cursor.Column, width)}
	return frame
}

// Transcript returns all the lines with their prompts. They are not wrapped, so they can be copied whole.
func (e *Editor) Transcript() []tty.Row {
	e.search = nil
	return e.layOut(0, max(len(strings.TrimRight(e.text, " \t\n")), e.lineEnd(0)), math.MaxInt).Rows
}

func (e *Editor) footer(width, height int) []tty.Row {
	switch {
	case height == 0:
		return nil
	case e.search != nil:
		return []tty.Row{e.search.view(e.Theme)}
	case e.menu != nil:
		rows := e.menu.view(width, height, e.Theme)
		return rows[:min(len(rows), height)]
	case len(e.hint) > 0:
		return []tty.Row{append(tty.Row{}.Pad(len(e.Continuation), ""), e.hint...)}
	}
	return nil
}

// markMore shows in a row's margin that there is more text beyond it.
func (e *Editor) markMore(row tty.Row, arrow string) {
	if e.Continuation != "" {
		copy(row, tty.Row{}.Add(arrow, e.Theme.Prompt).Pad(len(e.Continuation), ""))
	}
}

// layout is text wrapped into rows.
type layout struct {
	tty.Frame
	starts []int // the offset at which each row starts
}

// layOut wraps the whole lines in text[from:to].
func (e *Editor) layOut(from, to, width int) layout {
	var l layout
	column := 0
	startRow := func(offset int, margin string, style tty.Style) {
		l.Rows, l.starts = append(l.Rows, tty.Row{}.Add(margin, style)), append(l.starts, offset)
		column = l.Rows[len(l.Rows)-1].Width()
	}
	reach := func(offset int) {
		if offset <= e.cursor {
			l.Cursor = tty.Position{Row: len(l.Rows) - 1, Column: column}
		}
	}
	spans := e.spans()
	for line := range strings.SplitSeq(e.text[from:to], "\n") {
		if from == 0 {
			startRow(from, e.Prompt, e.Theme.Prompt)
		} else {
			startRow(from, e.Continuation, e.Theme.Faint)
		}
		if e.Secret {
			reach(from)
			break
		}
		for i, cell := range tty.Cells(line, "") {
			offset := from + i
			if column+cell.Width > width {
				startRow(offset, strings.Repeat(" ", len(e.Continuation)), "")
			}
			reach(offset)
			for len(spans) > 0 && spans[0].End <= offset {
				spans = spans[1:]
			}
			if len(spans) > 0 && spans[0].Start <= offset {
				cell.Style = spans[0].Style
			}
			l.Rows[len(l.Rows)-1] = append(l.Rows[len(l.Rows)-1], cell)
			column += cell.Width
		}
		reach(from + len(line))
		from += len(line) + 1
	}
	return l
}

func (e *Editor) spans() []Span {
	switch s := e.search; {
	case s != nil && len(s.matches) > 0:
		return []Span{{e.cursor, s.matches[s.current].end, e.Theme.Selected}}
	case e.Language != nil:
		return e.Language.Highlight(e.text)
	}
	return nil
}
