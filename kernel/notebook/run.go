package notebook

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// The cell tags that nbclient honours.
const (
	skipTag    = "skip-execution"
	mayFailTag = "raises-exception"
)

// Console is where a run can be watched.
type Console interface {
	repl.Output
	Medium() display.Medium
	// Finish ends a cell, and reports its failure unless that is nil.
	Finish(*repl.Failure) error
}

// Options say how to run a notebook.
type Options struct {
	AllowErrors bool
	Console     Console
	record      bool // outputs go into the notebook, and only failures to the console
}

// Run executes the code cells in order, and shows their outputs on the console.
func (nb *Notebook) Run(ctx context.Context, session repl.Session, o Options) error {
	run := &recording{displays: map[string]map[*output]struct{}{}}
	defer run.end()
	count := 0
	for _, c := range nb.cells {
		if c.Type != "code" || c.tagged(skipTag) || strings.TrimSpace(string(c.Source)) == "" {
			continue
		}
		count++
		c.count = new(count)
		record := &recorder{recording: run, cell: c}
		out, medium := repl.Output(o.Console), o.Console.Medium()
		if o.record {
			out, medium = record, content.Medium()
		}
		failure := session.Execute(ctx, repl.Cell{Code: string(c.Source), Name: content.CellName(count), Medium: medium}, out)
		if failure != nil {
			record.add(&output{kind: errorOutput, failure: failure})
		}
		if err := o.Console.Finish(failure); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return fmt.Errorf("interrupted at %s", content.CellName(count))
		}
		if failure != nil && !o.AllowErrors && !c.tagged(mayFailTag) {
			return fmt.Errorf("stopped at %s; --allow-errors goes on after a failure", content.CellName(count))
		}
	}
	return nil
}

// RunAndSave runs the notebook and saves what it showed, up to any failure.
// The exception is a run in place that stops: saving that would erase the outputs of the later cells.
func (nb *Notebook) RunAndSave(ctx context.Context, session repl.Session, o Options, to Destination) error {
	o.record = true
	err := nb.Run(ctx, session, o)
	if err != nil && to.source != nil {
		return err
	}
	return cmp.Or(to.save(nb), err)
}
