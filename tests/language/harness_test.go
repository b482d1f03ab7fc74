// Package language_test checks that cells mean what the Go compiler says that they mean.
package language_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// notebook runs cells in one engine.
type notebook struct {
	*engine.Engine
	t     testing.TB
	cells int
}

func newNotebook(t testing.TB, options engine.Options) *notebook {
	n := &notebook{Engine: engine.New(options), t: t}
	t.Cleanup(n.Reset)
	flags := flag.CommandLine // which package testing reads, and a program replaces
	t.Cleanup(func() { flag.CommandLine = flags })
	return n
}

type outcome struct {
	stdout  string
	values  []any
	failure *repl.Failure
}

func (n *notebook) runWith(ctx context.Context, code string) (o outcome) {
	n.t.Helper()
	file, err := os.CreateTemp(n.t.TempDir(), "stdout")
	if err != nil {
		n.t.Fatal(err)
	}
	defer file.Close()
	original := os.Stdout
	os.Stdout = file
	n.cells++
	o.values, o.failure = n.Run(ctx, repl.Cell{Code: code, Name: fmt.Sprint("cell ", n.cells)})
	os.Stdout = original
	printed, err := os.ReadFile(file.Name())
	if err != nil {
		n.t.Fatal(err)
	}
	o.stdout = string(printed)
	return o
}

func (n *notebook) run(code string) outcome { return n.runWith(n.t.Context(), code) }

// String returns all that a cell shows.
func (o outcome) String() string {
	text := o.stdout
	if len(o.values) > 0 {
		text += fmt.Sprintln(o.values...)
	}
	if o.failure != nil {
		text += o.failure.Kind + "! " + o.failure.Text() + "\n"
	}
	return text
}
