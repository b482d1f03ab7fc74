package worker

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"sync"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/internal/procgroup"
	"github.com/tensorrepl/tensorrepl/repl/internal/runes"
	"github.com/tensorrepl/tensorrepl/repl/session"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// Serve makes this process a worker. It never returns: the process ends when its supervisor does.
func Serve() {
	var requests, events, stdout, stderr uintptr
	if _, err := fmt.Sscan(os.Getenv(pipesVariable), &requests, &events, &stdout, &stderr); err != nil {
		log.Fatalf("%s is not a command: tensorrepl starts its workers itself", Argument)
	}
	os.Unsetenv(pipesVariable)
	os.Args = os.Args[:1] // a program would take the argument for its own
	procgroup.LeaveTerminal()

	next := receiver[request](inheritPolled(requests))
	first, ok := next()
	if !ok {
		os.Exit(1)
	}
	config := first.Setup
	_ = os.Chdir(config.Dir) // a folder that has gone must not keep the session from running
	s := &server{
		jobs:    make(chan func()),
		heap:    newHeap(ballastSize),
		events:  newSender[event](inherit(events)),
		streams: [...]*os.File{inherit(stdout), inherit(stderr)},
		mark:    config.Mark,
		env:     os.Environ(),
	}
	s.session = session.New(session.Options{Device: config.Device, History: s.history})
	for r, ok := next(); ok; r, ok = next() {
		s.handle(r)
	}
	os.Exit(0)
}

// server answers the supervisor's requests, and is the Output of every cell.
type server struct {
	session *session.Session
	heap    *heap
	jobs    chan func()
	env     []string           // as the supervisor knows it
	cell    uint64             // the ID of the newest cell
	stop    context.CancelFunc // interrupts it
	answers calls[request]

	sending sync.Mutex
	events  *sender[event]
	streams [2]*os.File // copies of stdout and stderr that a cell cannot close
	mark    []byte
}

// handle never waits, so that an interrupt is always read at once.
func (s *server) handle(r request) {
	switch r.Op {
	case opExecute:
		ctx, stop := context.WithCancel(context.Background())
		s.cell, s.stop = r.ID, stop
		s.start(func() { s.execute(ctx, r) })
	case opInterrupt:
		if r.ID == s.cell {
			s.stop()
		}
	case opInput, opHistory:
		s.answers.answer(r.ID, r)
	default:
		s.start(func() { s.query(r) })
	}
}

// start runs job on an idle goroutine if there is one, whose stack has already grown to suit the type checker.
func (s *server) start(job func()) {
	select {
	case s.jobs <- job:
	default:
		go func() {
			for ; ; job = <-s.jobs {
				job()
			}
		}()
	}
}

func (s *server) query(r request) {
	reply := event{Op: r.Op, ID: r.ID}
	_ = contain(func() { // the user is typing, and no answer is better than a complaint
		if r.Op == opComplete {
			reply.Completions = new(s.session.Complete(r.Cell.Code, r.Cursor))
		} else if doc, found := s.session.Inspect(r.Cell.Code, r.Cursor, r.Cell.Medium); found {
			reply.Content = pack(doc)
		}
	})
	s.send(reply)
}

// contain returns the panic of a fault in this program, which should not cost the user their values.
func contain(f func()) (fault any) {
	defer func() { fault = recover() }()
	f()
	return nil
}

func (s *server) execute(ctx context.Context, r request) {
	s.heap.cellBegins()
	var failure *repl.Failure
	run := func(ctx context.Context) *repl.Failure { return s.session.Execute(ctx, r.Cell, s) }
	if fault := contain(func() { failure = withinLimit(ctx, run) }); fault != nil {
		failure = &repl.Failure{Kind: "internal error", Message: fmt.Sprintf("%s: a fault in tensorrepl: %v", r.Cell.Name, fault)}
	}
	s.heap.cellEnds()
	changes := &progress{Record: s.session.TakeRecord()}
	changes.Dir, _ = os.Getwd()
	if env := os.Environ(); !slices.Equal(env, s.env) {
		s.env, changes.Env = env, env
	}
	s.send(event{Op: opExecute, ID: r.ID, Failure: failure, Progress: changes})
}

func (s *server) history() []string {
	id, answers := s.answers.open()
	s.send(event{Op: opHistory, ID: id})
	return (<-answers).History
}

// send ignores errors: they mean that the supervisor has gone, which ends Serve.
func (s *server) send(e event) {
	s.sending.Lock()
	defer s.sending.Unlock()
	if e.Op.ordered() {
		for _, stream := range s.streams {
			keepBlocking(stream)
			_, _ = stream.Write(s.mark)
		}
	}
	s.events.send(e)
}

func (s *server) Write(stream repl.Stream, text string) {
	for len(text) > 0 {
		piece := text
		if len(piece) > chunkSize {
			piece = runes.Whole(piece[:chunkSize])
		}
		s.send(event{Op: opWrite, Stream: stream, Text: piece})
		text = text[len(piece):]
	}
}

func (s *server) Result(value display.Data) { s.send(event{Op: opResult, Content: pack(value)}) }

func (s *server) Display(data display.Data, update bool) {
	e := event{Op: opDisplay, Content: pack(data)}
	if update {
		e.Op = opUpdate
	}
	s.send(e)
}

func (s *server) Clear(wait bool) { s.send(event{Op: opClear, Wait: wait}) }

func (s *server) Input(ctx context.Context, prompt string, password bool) (string, error) {
	id, answers := s.answers.open()
	defer s.answers.close(id)
	s.send(event{Op: opInput, ID: id, Text: prompt, Password: password})
	select {
	case answer := <-answers:
		if answer.EOF {
			return "", io.EOF
		}
		return answer.Line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
