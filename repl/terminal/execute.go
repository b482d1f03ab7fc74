package terminal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal/editor"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// slowCell is how long a cell must take for its time to be shown.
const slowCell = 2 * time.Second

// execute runs a cell. Meanwhile it watches the keyboard, and puts the cell's questions to the user.
func (p *prompt) execute(ctx context.Context, code string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	interrupt := func() {
		p.typedAhead = nil
		cancel()
	}
	p.cells++
	cell := repl.Cell{Code: code, Name: fmt.Sprint("cell ", p.cells), Medium: mediumOf(p.stdout)}
	out := &screenOutput{screen: p.Screen, questions: make(chan question)}
	start, done := time.Now(), make(chan *repl.Failure)
	go func() { done <- p.session.Execute(ctx, cell, out) }()
	for keys := p.Keys; ; {
		select {
		case key, open := <-keys:
			if !open {
				keys = nil
			}
			if p.typedAhead = append(p.typedAhead, key); !open || key.Name == "ctrl-c" {
				interrupt()
			}
		case <-p.interrupts:
			interrupt()
		case q := <-out.questions:
			asked := time.Now()
			line, err := p.ask(q)
			if errors.Is(err, errCancelled) {
				interrupt()
			}
			q.answer <- readResult{line, err}
			start = start.Add(time.Since(asked))
		case failure := <-done:
			if failure != nil {
				p.Show("", report(failure, p.theme.failure))
			} else if took := time.Since(start); took >= slowCell {
				p.note(fmt.Sprint("took ", took.Round(100*time.Millisecond)))
			}
			return
		}
	}
}

// question is a cell's request for a line.
type question struct {
	ctx    context.Context
	prompt string
	secret bool
	answer chan readResult
}

// ask edits the answer on the line where the output ended, which may hold the program's own prompt.
func (p *prompt) ask(q question) (string, error) {
	p.Print(q.prompt)
	return p.edit(q.ctx, editor.Config{Prompt: p.TakeLine(), Secret: q.secret})
}

// screenOutput shows one cell's output on a terminal.
type screenOutput struct {
	screen    *tty.Screen
	questions chan question
	clearNext bool
}

// next returns the screen for new output, once a clear that was waiting for it is done.
func (o *screenOutput) next() *tty.Screen {
	if o.clearNext {
		o.Clear(false)
	}
	return o.screen
}

func (o *screenOutput) Write(_ repl.Stream, text string) { o.next().Print(text) }

func (o *screenOutput) Result(value display.Data) { o.Display(value, false) }

func (o *screenOutput) Display(content display.Data, update bool) {
	if update {
		o.screen.Replace(displayID(content), lines(content))
	} else {
		o.next().Show(displayID(content), lines(content))
	}
}

func (o *screenOutput) Clear(wait bool) {
	if o.clearNext = wait; !wait {
		o.screen.Clear()
	}
}

func (o *screenOutput) Input(ctx context.Context, prompt string, password bool) (string, error) {
	q := question{ctx, prompt, password, make(chan readResult, 1)}
	select {
	case o.questions <- q:
		answer := <-q.answer
		return answer.line, answer.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
