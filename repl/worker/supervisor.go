package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/magic"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

const (
	stopWait      = 5 * time.Second // long, because killing a worker loses its values
	queryWait     = 10 * time.Second
	busyQueryWait = 500 * time.Millisecond
)

var errClosed = errors.New("the session is closed")

// Options configure a session.
type Options struct {
	Device string // where new tensors are made; empty for the default
}

// Start returns a session at once, and starts its worker in the background.
func Start(options Options) repl.Session {
	s := &supervisor{heap: newHeap(0), memory: memory{env: os.Environ(), device: options.Device}}
	go s.worker() //nolint:errcheck // the first cell tries again, and reports
	return s
}

// supervisor is a session whose cells run in a worker, which it replaces when it dies.
type supervisor struct {
	turn    sync.Mutex // held while a cell runs
	running atomic.Bool
	relay   relay
	heap    *heap

	mu      sync.Mutex
	process *process // nil once its end has been accounted for
	memory  memory
	unsaid  *repl.Failure // the end of a worker that the user has not been told of
	closed  bool
}

// worker returns a living worker.
func (s *supervisor) worker() (*process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if s.process != nil && !s.process.alive() {
		if s.unsaid == nil {
			s.unsaid = s.memory.lose("the worker died after the last cell: " + s.process.cause)
		}
		s.process = nil
	}
	if s.process == nil {
		p, err := spawn(setup{Dir: s.memory.dir, Device: s.memory.device}, s.memory.env, &s.relay, s.history)
		if err != nil {
			return nil, fmt.Errorf("cannot start the worker: %w", err)
		}
		s.process = p
	}
	return s.process, nil
}

func (s *supervisor) history() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.memory.history
}

func (s *supervisor) Execute(ctx context.Context, cell repl.Cell, out repl.Output) *repl.Failure {
	s.turn.Lock()
	defer s.turn.Unlock()
	s.running.Store(true)
	defer s.running.Store(false)
	s.heap.cellBegins()
	defer s.heap.cellEnds()
	p, err := s.worker()
	if err != nil {
		return &repl.Failure{Kind: repl.Crash, Message: place(cell) + ": " + err.Error()}
	}
	defer s.relay.begin(ctx, out, cell.Medium.Rich)()
	if !cell.Silent {
		s.sayUnsaid()
	}

	reply, cause := s.run(ctx, p, cell)
	s.mu.Lock()
	defer s.mu.Unlock()
	if reply != nil {
		s.memory.remember(cell.Code, reply.Progress)
		return reply.Failure
	}
	if s.closed {
		return &repl.Failure{Kind: repl.Interrupted, Message: place(cell) + ": " + errClosed.Error()}
	}
	if s.process == p {
		s.process = nil
	}
	return s.memory.lose(place(cell) + ": the worker died: " + cause)
}

// place names a cell, with its first line if it is part of a longer input.
func place(cell repl.Cell) string {
	if cell.Line > 0 {
		return fmt.Sprint(cell.Name, ":", cell.Line+1)
	}
	return cell.Name
}

func (s *supervisor) sayUnsaid() {
	s.mu.Lock()
	loss := s.unsaid
	s.unsaid = nil
	s.mu.Unlock()
	if loss != nil {
		s.relay.show(event{Op: opWrite, Stream: repl.Stderr, Text: loss.Text() + "\n"})
	}
}

// run returns the worker's reply to a cell, or else the cause of its death.
func (s *supervisor) run(ctx context.Context, p *process, cell repl.Cell) (reply *event, cause string) {
	id, replies := p.replies.open()
	defer p.replies.close(id)
	finished := make(chan struct{})
	defer close(finished)
	go func() { // a frozen worker reads nothing, so sending may block
		p.send(request{Op: opExecute, ID: id, Cell: cell})
		select {
		case <-ctx.Done():
			p.send(request{Op: opInterrupt, ID: id})
		case <-finished:
		}
	}()
	interrupted := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case e := <-replies:
			return &e, ""
		case <-p.dead:
			if cause == "" {
				cause = p.cause
			}
			return nil, cause
		case <-interrupted:
			interrupted, overdue = nil, time.After(stopWait)
		case <-overdue:
			if s.relay.stalled() || len(replies) > 0 { // the reply may be waiting behind output
				overdue = time.After(time.Second)
				continue
			}
			cause = fmt.Sprintf("it had not stopped %v after the interrupt, and was killed", stopWait)
			p.group.Kill()
		}
	}
}

// query returns the worker's reply, or an empty one if that takes long.
func (s *supervisor) query(r request) event {
	s.mu.Lock()
	p, wait := s.process, busyQueryWait
	s.mu.Unlock()
	if !s.running.Load() {
		p, _ = s.worker() // the next cell reports an error
		wait = queryWait
	}
	if p == nil {
		return event{}
	}
	id, replies := p.replies.open()
	defer p.replies.close(id)
	r.ID = id
	go p.send(r)
	select {
	case reply := <-replies:
		return reply
	case <-p.dead:
	case <-time.After(wait):
	}
	return event{}
}

func (s *supervisor) Complete(code string, cursor int) repl.Completions {
	if reply := s.query(request{Op: opComplete, Cell: repl.Cell{Code: code}, Cursor: cursor}); reply.Completions != nil {
		return *reply.Completions
	}
	return repl.Completions{Start: cursor, End: cursor}
}

func (s *supervisor) Inspect(code string, cursor int, medium display.Medium) (display.Data, bool) {
	if reply := s.query(request{Op: opInspect, Cell: repl.Cell{Code: code, Medium: medium}, Cursor: cursor}); reply.Content != nil {
		return reply.Content.unpack(), true
	}
	return display.Data{}, false
}

// IsComplete only parses, so it needs no worker.
func (s *supervisor) IsComplete(code string) repl.Readiness { return magic.Readiness(code) }

// Close ends the worker and all that it started.
func (s *supervisor) Close() error {
	s.mu.Lock()
	p := s.process
	s.closed = true
	s.mu.Unlock()
	if p != nil {
		p.group.Kill()
		select {
		case <-p.dead:
		case <-time.After(drainWait): // the front end has stopped taking output
		}
	}
	return nil
}
