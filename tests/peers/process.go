package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A process answers each request with a line. The first failure sticks, and later requests do nothing.
type process struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	answers *bufio.Scanner
	err     error
}

func start(cmd *exec.Cmd) *process {
	p := &process{cmd: cmd}
	out, _ := cmd.StdoutPipe() // these fail only on a command that is already set up
	p.in, _ = cmd.StdinPipe()
	p.answers = bufio.NewScanner(out)
	if cmd.Stderr == nil {
		cmd.Stderr = cmd.Stdout
	}
	p.err = cmd.Start()
	return p
}

func (p *process) tell(request string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.in, request+"\n")
	}
}

func (p *process) ask(request string) string {
	if p.tell(request); p.err == nil && !p.answers.Scan() {
		p.err = fmt.Errorf("%s ended on %s", p.cmd.Path, request)
	}
	return p.answers.Text()
}

// seconds asks for a time. Any other answer is the start of an error message.
func (p *process) seconds(request string) float64 {
	answer := p.ask(request)
	took, err := strconv.ParseFloat(answer, 64)
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("%s\n%s\n%s", strings.TrimSpace(request[max(len(request)-300, 0):]), answer, p.close())
	}
	return took
}

// close ends the process, and returns what else it printed.
func (p *process) close() string {
	p.in.Close()
	var rest strings.Builder
	for p.answers.Scan() {
		fmt.Fprintln(&rest, p.answers.Text())
	}
	_ = p.cmd.Wait() // a failure has shown in the answers
	return rest.String()
}

// A setting is what testdata/prelude.go reads from its environment.
type setting struct {
	seed          int
	scale         float64
	data, scratch string
}

func (s setting) command(dtype, program string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(program, arguments...)
	if dtype == "" {
		dtype = "float32"
	}
	cmd.Env = append(os.Environ(), fmt.Sprint("PEERS_SEED=", s.seed), fmt.Sprint("PEERS_SCALE=", s.scale),
		"PEERS_DTYPE="+dtype, "PEERS_DATA="+s.data, "PEERS_SCRATCH="+s.scratch)
	return cmd
}
