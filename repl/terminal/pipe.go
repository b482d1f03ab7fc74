package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// runInput runs the cells of a pipe or a file, or of a terminal that cannot be drawn on.
// An interrupt stops a script, as it stops any program; a person just gets the next prompt.
func (p *Plain) runInput(ctx context.Context, session repl.Session) error {
	typed := tty.Is(p.in.file)
	if !typed {
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
	}
	var outcome error
	for ctx.Err() == nil {
		failure, err := p.runCell(ctx, session)
		switch {
		case errors.Is(err, io.EOF):
			p.ask("\n")
			return outcome
		case errors.Is(err, context.Canceled):
			p.ask("\n")
		case err != nil:
			return err
		case failure != nil && !typed:
			outcome = ErrFailed
		}
	}
	return ErrFailed
}

func (p *Plain) runCell(ctx context.Context, session repl.Session) (*repl.Failure, error) {
	if tty.Is(p.in.file) {
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
	}
	cell, err := p.nextCell(ctx, session)
	if err != nil {
		return nil, err
	}
	if asksToLeave(session, cell.Code) {
		return nil, io.EOF
	}
	failure := session.Execute(ctx, cell, p)
	return failure, p.Finish(failure)
}
