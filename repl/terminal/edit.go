package terminal

import (
	"context"
	"io"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/terminal/editor"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// edit lets the user edit a text, and leaves it on the screen.
func (p *prompt) edit(ctx context.Context, config editor.Config) (string, error) {
	e := editor.New(config)
	hints := hinter{prompt: p, editor: e}
	p.Draw(e.View(p.Size()))
	for {
		key, err := p.nextKey(ctx, &hints)
		outcome := editor.Editing
		if err == nil {
			outcome = e.Press(key)
		}
		text, cursor := e.Text()
		switch outcome {
		case editor.Cancelled:
			err = errCancelled
		case editor.Ended:
			err = io.EOF
		case editor.Help:
			p.help(text, cursor)
		case editor.Wipe:
			p.Wipe()
		case editor.Suspend:
			p.Commit(e.Transcript())
			err = p.Suspend()
		}
		if err != nil || outcome == editor.Submitted {
			transcript := e.Transcript()
			if last := len(transcript) - 1; outcome == editor.Cancelled {
				transcript[last] = transcript[last].Add("^C", p.theme.Faint)
			}
			p.Commit(transcript)
			return text, err
		}
	}
}

// nextKey waits for a key. The editor is drawn only when none is waiting, so fast input costs one repaint.
func (p *prompt) nextKey(ctx context.Context, hints *hinter) (tty.Key, error) {
	if len(p.typedAhead) > 0 {
		key := p.typedAhead[0]
		p.typedAhead = p.typedAhead[1:]
		return key, nil
	}
	for {
		if len(p.Keys) == 0 {
			p.Draw(hints.editor.View(p.Size()))
			hints.request()
		}
		select {
		case key, open := <-p.Keys:
			if !open {
				return key, io.EOF
			}
			return key, nil
		case <-p.interrupts:
			return tty.Key{Name: "ctrl-c"}, nil
		case <-ctx.Done():
			return tty.Key{}, ctx.Err()
		case hint := <-hints.answer:
			hints.answer = nil
			hints.editor.SetHint(hint)
		case <-p.Resized:
		}
	}
}

func (p *prompt) help(code string, cursor int) {
	if doc, found := p.session.Inspect(code, cursor, mediumOf(p.stdout)); found {
		p.Show("", lines(doc))
	}
}

// hinter fetches the signature of the call around the cursor, without ever making a key wait for it.
type hinter struct {
	prompt *prompt
	editor *editor.Editor
	code   string // what was last asked about
	cursor int
	answer chan tty.Row // non-nil while a question is open
}

func (h *hinter) request() {
	code, cursor := h.editor.Text()
	if h.answer != nil || h.editor.Language == nil || code == h.code && cursor == h.cursor {
		return
	}
	answer := make(chan tty.Row, 1)
	h.code, h.cursor, h.answer = code, cursor, answer
	if !strings.Contains(code[:cursor], "(") {
		answer <- nil
		return
	}
	medium := mediumOf(h.prompt.stdout)
	medium.Width, medium.Height = medium.Width-len(laterPrompt)-1, 1
	go func() {
		doc, _ := h.prompt.session.Inspect(code, cursor, medium)
		first, _, _ := strings.Cut(lines(doc), "\n")
		hint := tty.StyledRow(first)
		for i := range hint {
			if hint[i].Style == "" {
				hint[i].Style = h.prompt.theme.Faint
			}
		}
		answer <- hint
	}()
}
