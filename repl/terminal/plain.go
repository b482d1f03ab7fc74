package terminal

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// Plain is a [repl.Output] that only ever appends text, as suits a pipe or a file.
// Of the updates to a display it shows the last, when the cell ends.
type Plain struct {
	in             *lineReader
	stdout, stderr *os.File

	mu      sync.Mutex
	midLine map[*os.File]bool
	updates []display.Data
	err     error // the first failure to write
}

// NewPlain returns an output that writes to stdout and stderr, and answers input prompts from stdin.
func NewPlain(stdin, stdout, stderr *os.File) *Plain {
	return &Plain{in: newLineReader(stdin), stdout: stdout, stderr: stderr, midLine: map[*os.File]bool{}}
}

// Medium describes stdout.
func (p *Plain) Medium() display.Medium { return mediumOf(p.stdout) }

// Write implements [repl.Output].
func (p *Plain) Write(stream repl.Stream, text string) {
	if stream == repl.Stderr {
		p.write(p.stderr, text, false)
	} else {
		p.write(p.stdout, text, false)
	}
}

// Result implements [repl.Output].
func (p *Plain) Result(value display.Data) {
	p.showUpdates()
	p.write(p.stdout, lines(value), true)
}

// Display implements [repl.Output].
func (p *Plain) Display(content display.Data, update bool) {
	if !update {
		p.write(p.stdout, lines(content), true)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.updates = append(slices.DeleteFunc(p.updates, func(d display.Data) bool { return displayID(d) == displayID(content) }), content)
}

// Clear implements [repl.Output]. What has been written cannot be taken back.
func (*Plain) Clear(bool) {}

// Input implements [repl.Output]. It prompts only where a person is typing.
func (p *Plain) Input(ctx context.Context, prompt string, password bool) (string, error) {
	p.ask(prompt)
	return p.in.read(ctx, password)
}

// Finish ends a cell, and reports its failure unless that is nil.
// It returns an error if any output could not be written.
func (p *Plain) Finish(failure *repl.Failure) error {
	p.showUpdates()
	switch {
	case failure == nil:
	case tty.Is(p.stderr):
		p.write(p.stdout, "", tty.Is(p.stdout))
		p.write(p.stderr, report(failure, themeOf(p.stderr).failure), true)
	default:
		p.write(p.stderr, failure.Text()+"\n", true)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

func (p *Plain) showUpdates() {
	p.mu.Lock()
	updates := p.updates
	p.updates = nil
	p.mu.Unlock()
	for _, content := range updates {
		p.Display(content, false)
	}
}

func (p *Plain) write(to *os.File, text string, onFreshLine bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if onFreshLine && p.midLine[to] {
		text = "\n" + text
	}
	if text == "" {
		return
	}
	p.midLine[to] = !strings.HasSuffix(text, "\n")
	if _, err := to.WriteString(text); p.err == nil {
		p.err = err
	}
}

// ask writes a prompt, whose line the terminal ends when it echoes the answer.
func (p *Plain) ask(prompt string) {
	if tty.Is(p.in.file) {
		fmt.Fprint(p.stderr, prompt)
	}
}

func (p *Plain) prompt(first bool) {
	if first {
		p.ask(firstPrompt)
	} else {
		p.ask(laterPrompt)
	}
}
