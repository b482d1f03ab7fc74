// Package session_test drives whole sessions through a real worker, as the front ends do.
package session_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/worker"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// patience is how long a test waits for what should come at once. It only turns a hang into a failure.
const patience = time.Minute

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == worker.Argument {
		worker.Serve()
	}
	os.Exit(m.Run())
}

// user is someone at a front end.
type user struct {
	repl.Session
	t       testing.TB
	dir     string
	medium  display.Medium
	answers []string // to the prompts of the next cell
	cells   int
}

// start gives the test a session of its own, in a folder of its own.
func start(t *testing.T) *user {
	t.Parallel()
	return newUser(t)
}

func newUser(t testing.TB) *user {
	u := &user{dir: t.TempDir(), Session: worker.Start(worker.Options{}), t: t}
	t.Cleanup(func() { u.Close() })
	u.ok("%cd " + u.dir)
	u.cells = 0
	return u
}

func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a Unix shell")
	}
}

// begin starts a cell.
func (u *user) begin(code string) *cell {
	u.cells++
	ctx, interrupt := context.WithCancel(context.Background())
	c := &cell{t: u.t, code: code, answers: u.answers, interrupt: interrupt, done: make(chan struct{})}
	u.answers = nil
	request := repl.Cell{Code: code, Name: fmt.Sprint("cell ", u.cells), Medium: u.medium}
	go func() {
		defer close(c.done)
		c.failure = u.Execute(ctx, request, c)
	}()
	return c
}

// ok runs a cell that must succeed.
func (u *user) ok(code string) *cell {
	u.t.Helper()
	c := u.begin(code).wait()
	if c.failure != nil {
		u.t.Fatalf("%s\nfailed: %s\nafter: %s", code, c.failure.Text(), c)
	}
	return c
}

// shows runs a cell and compares its transcript.
func (u *user) shows(code, want string) {
	u.t.Helper()
	if got := u.ok(code).String(); got != want {
		u.t.Errorf("%s\n got: %q\nwant: %q", code, got, want)
	}
}

// fails runs a cell whose failure, as "kind | text", must match a pattern.
func (u *user) fails(code, pattern string) *cell {
	u.t.Helper()
	return u.begin(code).failsWith(pattern)
}

// cell records what one cell shows, as a transcript: standard output as it is, and the rest in angle brackets.
type cell struct {
	t         testing.TB
	code      string
	interrupt func()
	done      chan struct{}
	failure   *repl.Failure

	mu         sync.Mutex
	transcript strings.Builder
	contents   []display.Data
	answers    []string
}

func (c *cell) wait() *cell {
	c.t.Helper()
	select {
	case <-c.done:
	case <-time.After(patience):
		c.t.Fatalf("%s\ndid not end; it showed: %.500s", c.code, c)
	}
	return c
}

func (c *cell) waitFor(text string) *cell {
	c.t.Helper()
	if !eventually(func() bool { return strings.Contains(c.String(), text) }) {
		c.t.Fatalf("%s\nnever showed %q, only: %.500s\nfailure: %v", c.code, text, c, c.failure)
	}
	return c
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

func (c *cell) failsWith(pattern string) *cell {
	c.t.Helper()
	if c.wait().failure == nil {
		c.t.Fatalf("%s\ndid not fail; it showed: %.500s", c.code, c)
	}
	match(c.t, c.failure.Kind+" | "+c.failure.Text(), pattern)
	if all := c.String() + c.failure.Text(); regexp.MustCompile(`goroutine \d+ |runtime\.\w+\(`).MatchString(all) {
		c.t.Errorf("%s\nshowed a Go stack: %.500s", c.code, all)
	}
	return c
}

func match(t testing.TB, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		t.Errorf("got:\n%.2000s\nwant a match for: %s", text, pattern)
	}
}

func (c *cell) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.ReplaceAll(c.transcript.String(), "</stderr><stderr>", "")
}

func (c *cell) record(text string, contents ...display.Data) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.transcript.WriteString(text)
	c.contents = append(c.contents, contents...)
}

func (c *cell) Write(stream repl.Stream, text string) {
	if stream == repl.Stderr {
		text = "<stderr>" + text + "</stderr>"
	}
	c.record(text)
}

func (c *cell) Result(value display.Data) {
	c.record(fmt.Sprintf("<result %s>", value.Data[display.MIMETypeText]), value)
}

func (c *cell) Display(content display.Data, update bool) {
	kind := map[bool]string{false: "display", true: "update"}[update]
	c.record(fmt.Sprintf("<%s %s>", kind, content.Data[display.MIMETypeText]), content)
}

func (c *cell) Clear(wait bool) { c.record(fmt.Sprintf("<clear %t>", wait)) }

// never is an answer that does not come.
const never = "\x00"

func (c *cell) Input(ctx context.Context, prompt string, password bool) (string, error) {
	c.record(fmt.Sprintf("<%s %q>", map[bool]string{false: "input", true: "password"}[password], prompt))
	if len(c.answers) == 0 {
		return "", io.EOF
	}
	answer := c.answers[0]
	if c.answers = c.answers[1:]; answer == never {
		<-ctx.Done()
		return "", ctx.Err()
	}
	return answer, nil
}
