// Package magic finds and runs the lines of a cell that are not Go: %commands, shell commands and ?help.
//
// It is not for other programs to import: its names may change in any release.
package magic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// Session is what commands act on.
type Session interface {
	Engine() *engine.Engine
	// Evaluate runs Go, adds it to the history, and returns its final values for Show.
	Evaluate(ctx context.Context, cell repl.Cell) ([]any, *repl.Failure)
	Show(ctx context.Context, values []any) *repl.Failure
	Inspect(code string, cursor int, medium display.Medium) (display.Data, bool)
	Hints(code string, offset int) []string
	History() []string
	Reset()
}

// shape is what follows a command's name.
type shape uint8

const (
	words     shape = iota // the rest of the line
	path                   // the same, and it names a file
	statement              // Go, to the end of the statement; after %%, to the end of the cell
	body                   // a path, then the rest of the cell; written with %%
)

type command struct {
	name, arguments, summary string // one without a summary is not advertised
	shape                    shape
	run                      func(*call) error
}

// commands returns the table in the order in which %help shows it.
func commands() []command {
	return []command{
		{"who", "", "list the variables, with their type, structure, size and device", words, who},
		{"time", "CODE", "run Go once and say how long it took; %%time does a whole cell", statement, timeOnce},
		{"timeit", "[-n LOOPS] [-r RUNS] CODE", "time Go over many runs; %%timeit does a whole cell", statement, timeMany},
		{"explain", "CODE", "run Go and show each op that it ran; %%explain does a whole cell", statement, explain},
		{"device", "[NAME]", "list the devices, or choose where new tensors are made", words, device},
		{"cd", "[DIR]", "change folder; without DIR, to the home folder", path, changeDir},
		{"pwd", "", "show the current folder", words, printDir},
		{"env", "[NAME[=VALUE]]", "list, show or set environment variables", words, environment},
		{"load", "FILE", "run a file of Go and keep what it declares", path, load},
		{"save", "[-f] [FILE]", "write the history as a Go program; -f replaces FILE", path, save},
		{"writefile", "[-a] FILE", "write the rest of the cell to FILE; -a appends", body, writeFile},
		{"reset", "", "forget every variable and declaration, and the history", words, reset},
		{"help", "", "show this list", words, help},
		{"whos", "", "", words, who},
		{"go111module", "", "", words, func(*call) error { return nil }}, // gophernotes' notebooks may start with it
	}
}

func find(name string) (command, bool) {
	table := commands()
	if i := slices.IndexFunc(table, func(c command) bool { return c.name == name }); i >= 0 {
		return table[i], true
	}
	return command{}, false
}

func (c command) spelling() string {
	if c.shape == body {
		return "%%" + c.name
	}
	return "%" + c.name
}

func (c command) usage() string { return strings.TrimSpace(c.spelling() + " " + c.arguments) }

// call is one use of a command.
type call struct {
	Part
	ctx     context.Context
	session Session
	out     repl.Output
	cell    repl.Cell // the whole of it
}

// errUsage is a command's way of asking for its usage to be shown.
var errUsage = errors.New("wrong arguments")

// failed carries the failure of Go that a command ran.
type failed struct{ *repl.Failure }

func (f failed) Error() string { return f.Message }

func asError(failure *repl.Failure) error {
	if failure == nil {
		return nil
	}
	return failed{failure}
}

// Run runs one part of cell.
func Run(ctx context.Context, session Session, cell repl.Cell, part Part, out repl.Output) *repl.Failure {
	err := (&call{part, ctx, session, out, cell}).run()
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[failed](err); ok {
		return inner.Failure
	}
	place := fmt.Sprintf("%s:%d: ", cell.Name, cell.Line+part.Line+1)
	if ctx.Err() != nil {
		return &repl.Failure{Kind: repl.Interrupted, Message: place + repl.Interrupted}
	}
	lines := strings.Split(err.Error(), "\n")
	return &repl.Failure{Kind: "command error", Message: place + lines[0], Detail: lines[1:]}
}

func (c *call) run() error {
	switch c.Sigil {
	case "":
		return c.runGo(c.In(c.cell))
	case "!", "$":
		return shell(c)
	case "?":
		return document(c)
	}
	command, known := find(c.Name)
	switch {
	case !known:
		return fmt.Errorf("unknown command %q; %s", c.Sigil+c.Name, suggest(c.Name))
	case command.shape != statement && c.Sigil+c.Name != command.spelling():
		return fmt.Errorf("write %s, not %s", command.spelling(), c.Sigil+c.Name)
	}
	err := command.run(c)
	if errors.Is(err, errUsage) {
		return fmt.Errorf("usage: %s", command.usage())
	} else if err != nil {
		return fmt.Errorf("%s: %w", c.Sigil+c.Name, err)
	}
	return nil
}

func (c *call) runGo(cell repl.Cell) error {
	values, failure := c.session.Evaluate(c.ctx, cell)
	if failure != nil {
		return failed{failure}
	}
	return asError(c.session.Show(c.ctx, values))
}

func suggest(name string) string {
	distance := func(c command) int { return levenshtein.ComputeDistance(name[:min(len(name), 32)], c.name) }
	best := slices.MinFunc(commands(), func(a, b command) int { return distance(a) - distance(b) })
	if distance(best) <= min(2, len(name)/2) {
		return "did you mean " + best.spelling() + "?"
	}
	return "%help lists the commands"
}

func (c *call) printf(format string, args ...any) {
	c.out.Write(repl.Stdout, fmt.Sprintf(format, args...))
}

// flag reports whether the argument starts with the flag, and removes it.
func (c *call) flag(flag string) bool {
	first, rest, _ := strings.Cut(c.Argument, " ")
	if first == flag {
		c.Argument = strings.TrimSpace(rest)
	}
	return first == flag
}
