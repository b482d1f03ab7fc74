// Package sessiontest is a session without an interpreter, for testing front ends.
package sessiontest

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// Session runs cells whose lines are a verb and its text: out, err, value, ?, html, show, update,
// clear, ask, block and fail. Only one display, which show makes, can be updated.
type Session struct {
	Completing sync.Mutex // a test may hold it, to hold up Complete

	mu     sync.Mutex
	cells  []repl.Cell
	newest repl.Output
}

// Cells returns what has been executed.
func (s *Session) Cells() []repl.Cell {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cells
}

// PrintLate prints as a goroutine does after its cell has ended.
func (s *Session) PrintLate(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.newest.Write(repl.Stdout, text)
}

// Execute implements [repl.Session].
func (s *Session) Execute(ctx context.Context, cell repl.Cell, out repl.Output) *repl.Failure {
	s.mu.Lock()
	s.cells, s.newest = append(s.cells, cell), out
	s.mu.Unlock()
	for line := range strings.SplitSeq(cell.Code, "\n") {
		verb, text, _ := strings.Cut(line, " ")
		plain := display.MakeData(display.MIMETypeText, text)
		switch verb {
		case "out":
			out.Write(repl.Stdout, text+"\n")
		case "err":
			out.Write(repl.Stderr, text+"\n")
		case "value":
			out.Result(plain)
		case "?":
			out.Display(plain, false)
		case "html":
			out.Display(display.HTML(text), false)
		case "show", "update":
			plain.Transient = display.MIMEMap{display.IDKey: "id"}
			out.Display(plain, verb == "update")
		case "clear":
			out.Clear(text == "wait")
		case "ask":
			answer, err := out.Input(ctx, text, text == "password")
			out.Write(repl.Stdout, fmt.Sprintf("%q %v", answer, err))
		case "block":
			<-ctx.Done()
		case "fail":
			return &repl.Failure{Kind: "panic", Message: cell.Name + ": " + text, Detail: []string{"detail"}}
		}
		if ctx.Err() != nil {
			return &repl.Failure{Kind: repl.Interrupted, Message: "interrupted"}
		}
	}
	return nil
}

// Complete offers to repeat the word before the cursor.
func (s *Session) Complete(code string, cursor int) repl.Completions {
	s.Completing.Lock()
	defer s.Completing.Unlock()
	start := strings.LastIndexByte(code[:cursor], ' ') + 1
	word := code[start:cursor]
	if word == "" {
		return repl.Completions{}
	}
	return repl.Completions{Start: start, End: cursor, Candidates: []repl.Candidate{{Text: word + word, Kind: "function", Signature: "()"}}}
}

// Inspect documents the code before the cursor as itself.
func (*Session) Inspect(code string, cursor int, _ display.Medium) (display.Data, bool) {
	if cursor == 0 {
		return display.Data{}, false
	}
	return display.MakeData(display.MIMETypeText, code[:cursor]), true
}

// IsComplete takes the code for its own status.
func (*Session) IsComplete(code string) repl.Readiness {
	return repl.Readiness{Status: repl.Status(code), Indent: "\t"}
}

// Close implements [repl.Session].
func (*Session) Close() error { return nil }
