// Package session runs cells in this process: it hands Go to the engine and commands to package magic, and
// turns values into content. It knows no front end.
//
// What a cell writes to the standard output goes to this process's own; package worker captures that.
//
// It is not for other programs to import: its names may change in any release.
package session

import (
	"context"
	"log"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/console"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/assist"
	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/repl/magic"
	"github.com/tensorrepl/tensorrepl/tensorio"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// Options configure a session.
type Options struct {
	Device string // where new tensors are made; empty for the default
	// History returns the Go of the records that have been taken, an earlier session's too. It is nil if none are.
	History func() []string
}

// Session implements [repl.Session].
type Session struct {
	engine    *engine.Engine
	assistant *assist.Assistant
	screen    screen
	history   func() []string

	turn   sync.Mutex // held while a cell runs; guards the rest
	device string     // to use before the next cell
	record Record
}

// New returns a session, which takes over the process's display screen and standard logger.
func New(options Options) *Session {
	s := &Session{device: options.Device, history: options.History}
	s.engine = engine.New(engine.Options{
		Predeclared: map[string]any{"Display": display.Display},
		Background:  s.reportBackground,
		Hints:       s.Hints,
		Stdin:       &s.screen.stdin,
		Stderr:      &s.screen.stderr,
	})
	s.assistant = assist.New(s.engine)
	s.screen.stdin.screen, s.screen.stderr.screen = &s.screen, &s.screen
	console.Attach(&s.screen)
	tensorio.ShowProgress(func(label string, total int) tensorio.ProgressBar { return visual.Progress(label, total) })
	log.SetOutput(&s.screen.stderr)
	return s
}

// Execute implements [repl.Session].
func (s *Session) Execute(ctx context.Context, cell repl.Cell, out repl.Output) *repl.Failure {
	s.turn.Lock()
	defer s.turn.Unlock()
	// A prompt lasts until the cell has been stopped. If the interrupt itself ended it, the cell might run on without its input.
	prompting, endPrompts := context.WithCancel(context.WithoutCancel(ctx))
	defer endPrompts()
	out = s.screen.begin(prompting, out, cell.Medium)
	if failure := s.useDevice(cell); failure != nil {
		return failure
	}
	parts := s.split(strings.TrimPrefix(cell.Code, "\uFEFF"))
	for i, part := range parts {
		if failure := magic.Run(ctx, &running{s, out, i == len(parts)-1}, cell, part, out); failure != nil {
			return failure
		}
	}
	return nil
}

// useDevice fails the first cell for a device that is not there, so that no work runs elsewhere unnoticed.
func (s *Session) useDevice(cell repl.Cell) *repl.Failure {
	name := s.device
	if name == "" {
		return nil
	}
	s.device = ""
	if err := devices.Use(name); err != nil {
		return &repl.Failure{Kind: "error", Message: cell.Name + ": " + err.Error(), Detail: []string{
			"this cell did not run; later ones use " + devices.Current().Name(),
		}}
	}
	return nil
}

func (s *Session) reportBackground(failure *repl.Failure) {
	_, _ = s.screen.stderr.Write([]byte(failure.Text() + "\n"))
}

// Close ends the goroutines that cells started.
func (s *Session) Close() error {
	s.engine.Reset()
	return nil
}

// running is the session as one part of a cell sees it.
type running struct {
	*Session
	out  repl.Output
	last bool // its value is the cell's result
}

func (r *running) Engine() *engine.Engine { return r.engine }

func (r *running) History() []string {
	if r.history == nil || r.record.Reset {
		return r.record.History
	}
	return append(r.history(), r.record.History...)
}

func (r *running) Reset() {
	r.engine.Reset()
	r.record = Record{Reset: true}
	go debug.FreeOSMemory()
}

func (r *running) Evaluate(ctx context.Context, cell repl.Cell) ([]any, *repl.Failure) {
	values, failure := r.engine.Run(ctx, cell)
	r.remember(cell, failure)
	return values, failure
}

func (r *running) Show(ctx context.Context, values []any) *repl.Failure {
	if len(values) == 0 {
		return nil
	}
	var contents []display.Data
	// Rendering calls the user's own methods, which may panic or never return.
	if failure := r.engine.Call(ctx, func() { contents = renderAll(values, r.screen.current().medium) }); failure != nil {
		return failure
	}
	for i, content := range contents {
		if r.last && i == len(contents)-1 {
			r.out.Result(content)
		} else {
			r.out.Display(content, false)
		}
	}
	return nil
}
