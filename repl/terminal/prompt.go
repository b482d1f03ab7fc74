package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal/editor"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// prompt is the REPL at a terminal. The terminal stays in raw mode while cells run, so Ctrl-C is a key
// like any other, and what is typed ahead neither garbles the output nor gets lost.
type prompt struct {
	*tty.Terminal
	session    repl.Session
	theme      theme
	stdout     *os.File
	history    history
	typedAhead []tty.Key
	interrupts chan os.Signal // sent by another process
	cells      int
}

// errCancelled means that the user pressed Ctrl-C instead of finishing the text.
var errCancelled = errors.New("interrupted")

func interact(ctx context.Context, session repl.Session, stdin, stdout *os.File) error {
	terminal, err := tty.Open(stdin, stdout)
	if err != nil {
		return err
	}
	defer terminal.Close()
	p := &prompt{Terminal: terminal, session: session, theme: themeOf(stdout), stdout: stdout, interrupts: make(chan os.Signal, 1)}
	signal.Notify(p.interrupts, os.Interrupt)
	defer signal.Stop(p.interrupts)

	p.Commit(p.banner())
	p.warnOfHistory(p.history.open())
	defer p.history.close()
	for ctx.Err() == nil {
		code, err := p.edit(ctx, editor.Config{
			Prompt: firstPrompt, Continuation: laterPrompt,
			Language: language{session, p.theme}, History: p.history.cells, Theme: p.theme.Theme,
		})
		switch {
		case errors.Is(err, errCancelled) && code == "":
			p.note(leaveHint)
		case errors.Is(err, io.EOF), err == nil && asksToLeave(session, code):
			return nil
		case errors.Is(err, errCancelled), ctx.Err() != nil:
		case err != nil:
			return err
		case strings.TrimSpace(code) != "":
			code = strings.TrimRight(code, "\n")
			p.warnOfHistory(p.history.add(code))
			p.execute(ctx, code)
		}
	}
	return ErrFailed
}

func (p *prompt) banner() []tty.Row {
	faint := p.theme.Faint
	rows := []tty.Row{
		tty.Row{}.Add("tensorrepl", p.theme.Prompt).Add(": Go, with ragged tensors that you can see", ""),
		tty.Row{}.Add("Try  ", faint).Add("x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})", ""),
		tty.Row{}.Add("then ", faint).Add("visual.Reorder(x, ops.Rank(x, 0))", ""),
		tty.Row{}.Add("Tab completes, ?ops.Gather explains, %help lists commands, "+leaveHint, faint),
	}
	width, _ := p.Size()
	var wrapped []tty.Row
	for _, row := range rows {
		wrapped = append(wrapped, row.WrapWords(width)...)
	}
	return wrapped
}

// note prints a line of the REPL's own.
func (p *prompt) note(text string) { p.Show("", tty.Row{}.Add(text, p.theme.Faint).String()+"\n") }

func (p *prompt) warnOfHistory(err error) {
	if err != nil {
		p.note(fmt.Sprintf("History is not being saved: %v", err))
	}
}
