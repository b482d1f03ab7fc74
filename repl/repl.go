// Package repl defines what a front end (terminal, kernel, notebook runner) may ask of a session.
// It holds no behaviour, so a front end links and tests without the interpreter.
//
// It is not for other programs to import: its names may change in any release.
package repl

import (
	"context"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

// Session runs cells one at a time and keeps their values. Its other methods may be called at any time.
// Every cursor and range is a byte offset into the code.
type Session interface {
	// Execute runs a cell and returns once all that it printed has reached out.
	// Cancelling ctx interrupts the cell. What its goroutines print later goes to the newest cell's out.
	// The result is nil when the cell succeeded.
	Execute(ctx context.Context, cell Cell, out Output) *Failure
	Complete(code string, cursor int) Completions
	// Inspect documents the name at the cursor, or the call around it.
	Inspect(code string, cursor int, medium display.Medium) (doc display.Data, found bool)
	IsComplete(code string) Readiness
	Close() error
}

// Cell is one submission.
type Cell struct {
	Code   string
	Name   string // how messages refer to it: "cell 3", "input", "main.go"
	Line   int    // lines before Code in the file called Name
	Silent bool   // kept out of the history that %save writes
	Medium display.Medium
}

// Stream names a text stream.
type Stream string

// The streams, named as Jupyter names them.
const (
	Stdout Stream = "stdout"
	Stderr Stream = "stderr"
)

// Output receives what a cell shows, in order and one call at a time.
type Output interface {
	// Write receives text that never ends inside a UTF-8 sequence.
	Write(stream Stream, text string)
	// Result receives the value of the cell's final expression.
	Result(value display.Data)
	// Display shows content, or with update replaces what has the same Transient["display_id"].
	Display(content display.Data, update bool)
	// Clear removes the cell's output: at once, or with wait when the next output arrives.
	Clear(wait bool)
	// Input asks the user for a line. It returns io.EOF where nobody can answer.
	// While it waits, the other methods may be called.
	Input(ctx context.Context, prompt string, password bool) (string, error)
}

// Failure is why a cell did not finish.
type Failure struct {
	Kind    string   // "compile error", "panic", "interrupted" and so on
	Message string   // one line that starts with the place, where there is one: "cell 3:2:1: …"
	Detail  []string // the rest: the source line and caret, hints, the user's call stack

	// ExitCode is what the cell passed to os.Exit, when Kind is Exit.
	ExitCode int
}

// Text returns the message and its detail, a line each.
func (f *Failure) Text() string { return strings.Join(append([]string{f.Message}, f.Detail...), "\n") }

// The kinds of failure that a front end may want to tell from the rest.
const (
	Refused     = "compile error" // nothing ran
	Interrupted = "interrupted"
	Exit        = "exit"
	Crash       = "crash" // the values are lost
)

// Completions are the candidates for replacing code[Start:End].
type Completions struct {
	Start, End int
	Candidates []Candidate
}

// Candidate is one completion.
type Candidate struct {
	Text      string
	Kind      string // "function", "variable", "field" and so on
	Signature string
}

// Readiness says whether code can be submitted as it stands.
type Readiness struct {
	Status Status
	Indent string // for the next line, when Incomplete
}

// Status is a verdict on unfinished code.
type Status string

// The verdicts, named as Jupyter names them.
const (
	Complete   Status = "complete"
	Incomplete Status = "incomplete"
	Invalid    Status = "invalid"
)
