package tty

import (
	"io"
	"slices"
	"strings"
	"sync"
)

// Screen shows output that scrolls, and below it a frame that is redrawn in place.
// Its methods may be called from any goroutine.
type Screen struct {
	mu     sync.Mutex
	out    io.Writer
	size   func() (width, height int)
	frame  Frame
	width  int     // of the window when frame was drawn
	recent []block // the end of the output since the last Commit, which can still be rewritten
	bytes  int     // in recent
}

// block is a piece of output. One with an id is whole lines, and can be replaced.
type block struct{ id, text string }

// maxRecent bounds the output that is kept for rewriting: more than any window holds.
const maxRecent = 128 << 10

// newScreen returns a screen that writes to a terminal in raw mode, whose cursor is at the start of a line.
func newScreen(out io.Writer, size func() (width, height int)) *Screen {
	return &Screen{out: out, size: size}
}

// Size returns the window's columns and rows.
func (s *Screen) Size() (width, height int) { return s.size() }

// Draw replaces the frame.
func (s *Screen) Draw(frame Frame) {
	s.paint(func(p *pen) {
		if width, _ := s.size(); width != s.width || s.frame.Rows == nil {
			s.hideFrame(p)
			s.showFrame(p, frame)
			return
		}
		p.repaint(s.frame, frame)
		s.frame = frame
	})
}

// Commit replaces the frame with lines that stay. What was printed so far can no longer be rewritten.
func (s *Screen) Commit(lines []Row) {
	s.paint(func(p *pen) {
		s.hideFrame(p)
		s.endLine(p)
		for _, line := range lines {
			p.WriteString(line.String() + "\r\n")
		}
		s.recent, s.bytes = nil, 0
	})
}

// Print adds output.
func (s *Screen) Print(text string) {
	s.aboveFrame(func(p *pen) { s.print(p, block{text: text}) })
}

// EndLine starts a new line, unless the output is at the start of one.
func (s *Screen) EndLine() { s.aboveFrame(s.endLine) }

// Show adds lines of output, which a later Replace finds by their id.
func (s *Screen) Show(id, lines string) {
	s.aboveFrame(func(p *pen) {
		s.endLine(p)
		s.print(p, block{id, lines})
	})
}

// Replace rewrites the lines shown with id. Where they are out of reach, it shows the new ones below.
func (s *Screen) Replace(id, lines string) {
	s.aboveFrame(func(p *pen) {
		i := len(s.recent) - 1
		for i >= 0 && s.recent[i].id != id {
			i--
		}
		var after []block
		if _, height := s.size(); i >= 0 && s.end(i).Row < height {
			after = s.unprint(p, i)[1:]
		}
		s.endLine(p)
		for _, b := range append([]block{{id, lines}}, after...) {
			s.print(p, b)
		}
	})
}

// Clear erases the output since the last Commit, as far as it is still in the window.
func (s *Screen) Clear() {
	s.aboveFrame(func(p *pen) { s.unprint(p, 0) })
}

// TakeLine removes and returns an unfinished last line of output, to be the prompt of a frame.
// One that leaves no room for an answer, or holds more than text, stays where it is.
func (s *Screen) TakeLine() (line string) {
	s.aboveFrame(func(p *pen) {
		width, _ := s.size()
		last := s.lastLine()
		if row := (Row{}).Add(last, ""); row.String() == last && row.Width() < width*3/4 {
			p.WriteString("\r" + eraseRight)
			line, s.recent, s.bytes = last, nil, 0
		}
	})
	return line
}

// Wipe empties the window but for the frame.
func (s *Screen) Wipe() {
	s.aboveFrame(func(p *pen) {
		p.WriteString("\x1b[H\x1b[2J")
		s.recent, s.bytes = nil, 0
	})
}

// paint sends what draw writes in one piece, so that no half-drawn state shows.
func (s *Screen) paint(draw func(*pen)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var p pen
	draw(&p)
	_, _ = p.WriteTo(s.out) // a terminal that has gone away also closes Keys
}

func (s *Screen) aboveFrame(draw func(*pen)) {
	s.paint(func(p *pen) {
		frame := s.frame
		s.hideFrame(p)
		draw(p)
		s.showFrame(p, frame)
	})
}

// hideFrame erases the frame, and returns the cursor to where the output ended.
func (s *Screen) hideFrame(p *pen) {
	if s.frame.Rows == nil {
		return
	}
	width, _ := s.size()
	p.at = s.frame.rewrapped(width)
	p.eraseFrom(Position{})
	if column := s.column(); column > 0 && column < width {
		p.moveTo(Position{-1, column})
	} else if column > 0 {
		s.recent = append(s.recent, block{text: "\n"}) // a full line cannot be continued
	}
	s.frame = Frame{}
}

func (s *Screen) showFrame(p *pen, frame Frame) {
	if frame.Rows == nil {
		return
	}
	if s.column() > 0 {
		p.WriteString("\r\n")
	}
	p.WriteString(eraseRight)
	p.repaint(Frame{}, frame)
	s.frame = frame
	s.width, _ = s.size()
}

func (s *Screen) endLine(p *pen) {
	if s.column() > 0 {
		s.print(p, block{text: "\n"})
	}
}

func (s *Screen) print(p *pen, b block) {
	p.WriteString(strings.ReplaceAll(b.text, "\n", "\r\n"))
	s.recent = append(s.recent, b)
	for s.bytes += len(b.text); s.bytes > maxRecent && len(s.recent) > 1; s.recent = s.recent[1:] {
		s.bytes -= len(s.recent[0].text)
	}
}

// unprint erases the recent blocks from the ith on, which starts a line, and returns them.
func (s *Screen) unprint(p *pen, i int) []block {
	p.at = s.end(i)
	p.eraseFrom(Position{})
	erased := slices.Clone(s.recent[i:])
	for _, b := range erased {
		s.bytes -= len(b.text)
	}
	s.recent = s.recent[:i]
	return erased
}

// end returns where the output ends, counted from the start of the ith recent block.
func (s *Screen) end(i int) (at Position) {
	width, _ := s.size()
	for _, b := range s.recent[i:] {
		at = advance(at, b.text, width)
	}
	return at
}

// lastLine returns the output since its last line break.
func (s *Screen) lastLine() string {
	var parts []string
	for _, b := range slices.Backward(s.recent) {
		newline := strings.LastIndexByte(b.text, '\n')
		if parts = append(parts, b.text[newline+1:]); newline >= 0 {
			break
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

// column returns the column in which the output ends.
func (s *Screen) column() int {
	width, _ := s.size()
	return advance(Position{}, s.lastLine(), width).Column
}
