package terminal

import (
	"bufio"
	"context"
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// lineReader reads lines of any length, in a way that can be interrupted.
type lineReader struct {
	file    *os.File
	reader  *bufio.Reader
	pending chan readResult // a read that has not been collected
	count   int             // lines collected
}

type readResult struct {
	line string
	err  error
}

func newLineReader(file *os.File) *lineReader {
	return &lineReader{file: file, reader: bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))}
}

// read returns the next line without its ending. A terminal does not echo a secret one.
func (r *lineReader) read(ctx context.Context, secret bool) (string, error) {
	next := r.readLine
	if fd := int(r.file.Fd()); secret && tty.Is(r.file) {
		echoing, err := term.GetState(fd)
		if err != nil {
			return "", err
		}
		defer term.Restore(fd, echoing) //nolint:errcheck // only an interrupted read needs it
		next = func() readResult {
			line, err := term.ReadPassword(fd)
			return readResult{string(line), err}
		}
	}
	if r.pending == nil {
		pending := make(chan readResult, 1)
		go func() { pending <- next() }()
		r.pending = pending
	}
	select {
	case result := <-r.pending:
		r.pending = nil
		r.count++
		return result.line, result.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (r *lineReader) readLine() readResult {
	line, err := r.reader.ReadString('\n')
	if line == "" {
		return readResult{err: err}
	}
	return readResult{line: strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")}
}

// unread makes line the next one read.
func (r *lineReader) unread(line string) {
	r.count--
	r.pending = make(chan readResult, 1)
	r.pending <- readResult{line: line}
}
