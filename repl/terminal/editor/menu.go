package editor

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// menu offers completions. The one selected is already in the text.
type menu struct {
	repl.Completions
	typed    buffer // the text that Start and End refer to
	selected int    // or none
	columns  int    // as last drawn
}

const (
	none        = -1
	maxMenuRows = 10
)

// complete inserts as much as all the completions share, and offers them if there are several.
func (e *Editor) complete() {
	m := e.newMenu()
	if m == nil {
		return
	}
	shared := m.Candidates[0].Text
	for _, c := range m.Candidates {
		for !strings.HasPrefix(c.Text, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	typed := e.text[m.Start:m.End]
	if len(m.Candidates) == 1 || strings.HasPrefix(strings.ToLower(shared), strings.ToLower(typed)) {
		e.replace(m.Start, m.End, shared)
		m.typed, m.End = e.buffer, e.cursor
	}
	if len(m.Candidates) > 1 {
		e.menu = m
	}
}

func (e *Editor) newMenu() *menu {
	completions := e.Language.Complete(e.text, e.cursor)
	if len(completions.Candidates) == 0 {
		return nil
	}
	return &menu{Completions: completions, typed: e.buffer, selected: none, columns: 1}
}

// menuKey reports whether the menu took the key. Any other key closes it, and keeps what was selected.
func (e *Editor) menuKey(key tty.Key) bool {
	m := e.menu
	if m == nil {
		return false
	}
	e.menu = nil
	chosen := m.selected != none
	step := 0
	switch name := key.Name; {
	case name == "tab", name == "right" && chosen:
		step = 1
	case name == "shift-tab", name == "left" && chosen:
		step = -1
	case name == "down", name == "ctrl-n":
		step = m.columns
	case name == "up", name == "ctrl-p":
		step = -m.columns
	case name == "escape", name == "ctrl-g":
		e.buffer = m.typed
		return true
	case name == tty.Typed && !strings.ContainsFunc(key.Text, betweenWords), name == "backspace" && e.cursor > m.Start:
		e.editKey(key)
		e.menu = e.newMenu()
		return true
	default:
		return name == "enter" && chosen
	}
	count := len(m.Candidates)
	switch {
	case chosen:
		m.selected = ((m.selected+step)%count + count) % count
	case step > 0:
		m.selected = 0
	default:
		m.selected = count - 1
	}
	e.buffer, e.menu = m.typed, m
	e.replace(m.Start, m.End, m.Candidates[m.selected].Text)
	return true
}

// view lists a few candidates with their signatures, or many in columns above the signature of the one selected.
func (m *menu) view(width, height int, theme Theme) []tty.Row {
	count, widest := len(m.Candidates), 0
	for _, c := range m.Candidates {
		widest = max(widest, tty.Row{}.Add(c.Text, "").Width())
	}
	widest += len(">  ")
	height = min(height, maxMenuRows)
	if count <= height {
		m.columns = 1
		rows := make([]tty.Row, count)
		for i, c := range m.Candidates {
			rows[i] = m.label(i, widest, theme).Add(" "+describe(c), theme.Faint)
		}
		return rows
	}
	m.columns = max(width/widest, 1)
	perPage := max(height-1, 1) * m.columns
	first := max(m.selected, 0) / perPage * perPage
	shown := min(perPage, count-first)
	rows := make([]tty.Row, (shown+m.columns-1)/m.columns)
	for i := range shown {
		rows[i/m.columns] = append(rows[i/m.columns], m.label(first+i, widest, theme)...)
	}
	status := fmt.Sprintf("%d names · Tab selects", count)
	if m.selected != none {
		status = ordinal(m.selected, count) + " · " + describe(m.Candidates[m.selected])
	} else if shown < count {
		status = fmt.Sprintf("%d of %s", shown, status)
	}
	return append(rows, tty.Row{}.Add("  "+status, theme.Faint))
}

func (m *menu) label(i, width int, theme Theme) tty.Row {
	mark, style := "  ", tty.Style("")
	if i == m.selected {
		mark, style = "> ", theme.Selected
	}
	return tty.Row{}.Add(mark+m.Candidates[i].Text, style).Pad(width, style)
}

func describe(c repl.Candidate) string {
	if c.Signature == "" {
		return c.Kind
	}
	return c.Signature
}

func ordinal(index, count int) string { return fmt.Sprintf("%d of %d", index+1, count) }
