// Package terminal is the front end for a terminal or a pipe.
//
// At a terminal it edits each cell with [editor] and draws with [tty]. From a pipe it splits the
// input into cells and writes plain text. Both end a cell by the same rule, so a transcript can be
// piped as it was typed.
//
// It is not for other programs to import: its names may change in any release.
package terminal

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// ErrFailed means that a piped cell failed, or that a signal ended the input. The user has been told.
var ErrFailed = errors.New("a cell failed")

const (
	firstPrompt = ">>> "
	laterPrompt = "... "
	leaveHint   = "Ctrl-D leaves."
)

// Run runs the cells that arrive on stdin until it ends. It handles signals meanwhile, and leaves the session open.
func Run(session repl.Session, stdin, stdout, stderr *os.File) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if tty.Is(stdin) && drawable(stdout) {
		return interact(ctx, session, stdin, stdout)
	}
	return NewPlain(stdin, stdout, stderr).runInput(ctx, session)
}

// drawable reports whether f is a terminal that understands escape sequences.
func drawable(f *os.File) bool { return tty.Is(f) && os.Getenv("TERM") != "dumb" }

func colored(f *os.File) bool { return drawable(f) && os.Getenv("NO_COLOR") == "" }

func mediumOf(f *os.File) display.Medium {
	medium := display.Medium{Color: colored(f)}
	if tty.Is(f) {
		medium.Width, medium.Height = tty.Size(f)
	}
	return medium
}

// lines returns content as whole lines of text.
func lines(content display.Data) string {
	text, _ := content.Data[display.MIMETypeText].(string)
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

func displayID(content display.Data) string {
	id, _ := content.Transient[display.IDKey].(string)
	return id
}

// report returns a failure as lines for a terminal, on which the values that it quotes stay text.
func report(failure *repl.Failure, style tty.Style) string {
	var text strings.Builder
	for line := range strings.SplitSeq(failure.Text(), "\n") {
		text.WriteString(tty.Row{}.Add(line, style).String() + "\n")
		style = ""
	}
	return text.String()
}

// asksToLeave reports whether code is what ends other REPLs, and means nothing in this session.
func asksToLeave(session repl.Session, code string) bool {
	name := strings.TrimSuffix(strings.TrimSpace(code), "()")
	if name != "exit" && name != "quit" {
		return false
	}
	_, defined := session.Inspect(name, len(name), display.Medium{})
	return !defined
}
