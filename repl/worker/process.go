package worker

import (
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/internal/procgroup"
)

// process is one worker, as its supervisor sees it.
type process struct {
	cmd     *exec.Cmd
	group   *procgroup.Group
	pipes   []*os.File // our ends
	relay   *relay
	history func() []string
	replies calls[event]
	*sender[request]

	dead  chan struct{}
	cause string // set before dead is closed
}

// spawn starts a worker with the environment env.
func spawn(config setup, env []string, relay *relay, history func() []string) (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(program, Argument), relay: relay, history: history, dead: make(chan struct{})}
	var theirs []*os.File
	defer func() { closeAll(theirs) }()
	for i := range 4 {
		ours, their, err := os.Pipe()
		if err != nil {
			closeAll(p.pipes)
			return nil, err
		}
		if i == 0 { // only requests flow towards the worker
			ours, their = their, ours
		}
		p.pipes, theirs = append(p.pipes, ours), append(theirs, their)
	}
	numbers := pipesVariable + "="
	for _, file := range theirs {
		numbers += fmt.Sprint(bequeath(p.cmd, file), " ")
	}
	p.cmd.Env = slices.Concat(env, []string{numbers})
	p.cmd.Stdout, p.cmd.Stderr = theirs[2], theirs[3]
	if p.group, err = procgroup.Start(p.cmd); err != nil {
		closeAll(p.pipes)
		return nil, err
	}
	config.Mark = newMark()
	p.sender = newSender[request](p.pipes[0])
	p.send(request{Setup: &config})
	go p.listen(receiver[event](p.pipes[1]), p.pipes[2], p.pipes[3], config.Mark)
	return p, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

func (p *process) alive() bool {
	select {
	case <-p.dead:
		return false
	default:
		return true
	}
}

// listen passes on the worker's events and text in the order in which it made them, until the worker ends.
func (p *process) listen(next func() (event, bool), stdout, stderr *os.File, mark []byte) {
	writer := func(stream repl.Stream) func(string) {
		return func(text string) { p.relay.show(event{Op: opWrite, Stream: stream, Text: text}) }
	}
	words := &lastWords{write: writer(repl.Stderr)}
	streams := []*gate{openGate(stdout, mark, writer(repl.Stdout)), openGate(stderr, mark, words.filter)}
	for {
		e, ok := next()
		if !ok {
			break
		}
		if !e.Op.ordered() {
			p.replies.answer(e.ID, e)
			continue
		}
		if !streams[0].reach() || !streams[1].reach() {
			break // the worker has closed its streams, and is of no more use
		}
		words.release()
		p.handle(e)
		for _, stream := range streams {
			stream.pass <- struct{}{}
		}
	}

	p.group.Kill()
	_ = p.cmd.Wait() // the cause is in ProcessState
	for _, stream := range streams {
		stream.drain()
	}
	closeAll(p.pipes)
	p.cause = words.cause(p.cmd.ProcessState)
	close(p.dead)
}

func (p *process) handle(e event) {
	switch e.Op {
	case opExecute:
		p.replies.answer(e.ID, e)
	case opInput:
		p.relay.ask(e.Text, e.Password, func(line string, answered bool) {
			p.send(request{Op: opInput, ID: e.ID, Line: line, EOF: !answered})
		})
	case opHistory:
		go func(id uint64) { p.send(request{Op: opHistory, ID: id, History: p.history()}) }(e.ID)
	default:
		p.relay.show(e)
	}
}
