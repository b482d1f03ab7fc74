package tty

import (
	"bytes"
	"fmt"
	"strings"
)

// Frame is what is being edited. It is no taller than the window, and leaves its last column free,
// as terminals disagree on where the cursor is after writing there.
type Frame struct {
	Rows   []Row
	Cursor Position
}

// Position is a place on the screen, counted from 0.
type Position struct{ Row, Column int }

const (
	eraseRight = "\x1b[K"
	eraseBelow = "\x1b[J"
)

// pen collects the bytes of one repaint, and knows where they leave the cursor.
type pen struct {
	bytes.Buffer
	at Position
}

func (p *pen) moveTo(to Position) {
	if to.Row < p.at.Row {
		fmt.Fprintf(p, "\x1b[%dA", p.at.Row-to.Row)
	} else if to.Row > p.at.Row {
		p.WriteString(strings.Repeat("\r\n", to.Row-p.at.Row)) // unlike "cursor down", this scrolls
		p.at.Column = 0
	}
	if to.Column != p.at.Column {
		p.WriteByte('\r')
		if to.Column > 0 {
			fmt.Fprintf(p, "\x1b[%dC", to.Column)
		}
	}
	p.at = to
}

// repaint turns one frame into another by writing only what differs.
func (p *pen) repaint(from, to Frame) {
	p.at = from.Cursor
	for y, row := range to.Rows {
		var old Row
		if y < len(from.Rows) {
			old = from.Rows[y]
		}
		same := 0
		for same < len(row) && same < len(old) && row[same] == old[same] {
			same++
		}
		if same == len(row) && same == len(old) {
			continue
		}
		p.moveTo(Position{y, row[:same].Width()})
		p.WriteString(row[same:].String())
		p.at.Column = row.Width()
		if old.Width() > row.Width() {
			p.WriteString(eraseRight)
		}
	}
	if len(to.Rows) < len(from.Rows) {
		p.eraseFrom(Position{Row: len(to.Rows)})
	}
	p.moveTo(to.Cursor)
}

// eraseFrom clears the screen from a place on, and leaves the cursor there.
func (p *pen) eraseFrom(start Position) {
	// Some terminals take erasing from the top left corner for clearing the screen, and push what
	// was there into the scrollback. So the first row is erased apart.
	p.moveTo(Position{start.Row, start.Column + 1})
	p.WriteString(eraseBelow)
	p.moveTo(start)
	p.WriteString(eraseRight)
}

// rewrapped returns where the cursor is after a terminal has wrapped the frame to a new width.
func (f Frame) rewrapped(width int) Position {
	var at Position
	for _, row := range f.Rows[:f.Cursor.Row] {
		at = advance(at, row.String()+"\n", width)
	}
	return Position{at.Row + f.Cursor.Column/width, f.Cursor.Column % width}
}
