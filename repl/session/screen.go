package session

import (
	"context"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/internal/runes"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// screen is where any goroutine of the user's shows things and asks for input: in the newest cell.
type screen struct {
	newest atomic.Pointer[cellOutput]
	stdin  stdin
	stderr stderr
}

// begin makes a cell the newest, and returns its output made safe for many goroutines.
func (s *screen) begin(ctx context.Context, out repl.Output, medium display.Medium) repl.Output {
	cell := &cellOutput{ctx: ctx, out: out, medium: medium}
	s.newest.Store(cell)
	return cell
}

// current is never nil when asked, since only a cell can start the user's code.
func (s *screen) current() *cellOutput { return s.newest.Load() }

func (s *screen) Show(v any, id string, update bool) error {
	cell := s.current()
	content, _ := render(v, cell.medium)
	if id != "" {
		content.Transient = display.MIMEMap{display.IDKey: id}
	}
	if len(content.Data) > 0 {
		cell.Display(content, update)
	}
	return nil
}

func (s *screen) Clear(wait bool) { s.current().Clear(wait) }

func (s *screen) Input(prompt string, password bool) (string, error) {
	cell := s.current()
	return cell.Input(cell.ctx, prompt, password)
}

// cellOutput passes calls to a cell's Output one at a time.
type cellOutput struct {
	ctx    context.Context // ends with the cell
	out    repl.Output
	medium display.Medium

	showing, asking, reading sync.Mutex
	unread                   strings.Reader // the rest of the line that was last typed for stdin
}

func (c *cellOutput) show(f func()) {
	c.showing.Lock()
	defer c.showing.Unlock()
	f()
}

func (c *cellOutput) Write(stream repl.Stream, text string) {
	c.show(func() { c.out.Write(stream, text) })
}

func (c *cellOutput) Result(value display.Data) { c.show(func() { c.out.Result(value) }) }

func (c *cellOutput) Display(content display.Data, update bool) {
	c.show(func() { c.out.Display(content, update) })
}

func (c *cellOutput) Clear(wait bool) { c.show(func() { c.out.Clear(wait) }) }

func (c *cellOutput) Input(ctx context.Context, prompt string, password bool) (string, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if ctx.Err() != nil {
		return "", io.EOF
	}
	return c.out.Input(ctx, prompt, password)
}

// stdin asks for a line whenever it is read and has none. What one cell leaves unread, the next does not get.
type stdin struct{ screen *screen }

func (in *stdin) Read(p []byte) (int, error) {
	cell := in.screen.current()
	cell.reading.Lock()
	defer cell.reading.Unlock()
	if cell.unread.Len() == 0 {
		line, err := cell.Input(cell.ctx, "", false)
		if err != nil {
			return 0, err
		}
		cell.unread.Reset(line + "\n")
	}
	return cell.unread.Read(p)
}

// stderr travels with the displays, which keeps it in its exact place among what goes to the standard output.
type stderr struct {
	screen *screen
	mu     sync.Mutex
	joiner runes.Joiner
}

func (w *stderr) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if text, cell := w.joiner.Next(p), w.screen.current(); text != "" && cell != nil {
		cell.Write(repl.Stderr, text)
	}
	return len(p), nil
}
