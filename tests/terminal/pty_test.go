//go:build unix

package terminal_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

// bare is the REPL on a pseudo-terminal that has no size and answers no query.
type bare struct {
	t      testing.TB
	cmd    *exec.Cmd
	master *os.File
	seen   string
}

func startBare(t testing.TB, env []string) *bare {
	t.Helper()
	b := &bare{t: t, cmd: exec.Command(binary.Path(t))}
	b.cmd.Env = env
	var err error
	if b.master, err = pty.Start(b.cmd); err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(patience, func() { _ = b.cmd.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		b.master.Close()
	})
	b.await(">>> ")
	return b
}

func (b *bare) send(keys string) {
	b.t.Helper()
	if _, err := b.master.WriteString(keys); err != nil {
		b.t.Fatal(err)
	}
}

// await reads until text has appeared in what is new.
func (b *bare) await(text string) {
	b.t.Helper()
	for start, chunk := len(b.seen), make([]byte, 4096); !strings.Contains(b.seen[start:], text); {
		n, err := b.master.Read(chunk)
		if b.seen += string(chunk[:n]); err != nil {
			b.t.Fatalf("no %q in %q: %v", text, b.seen[start:], err)
		}
	}
}

func (b *bare) exitsWith(status int) {
	b.t.Helper()
	_ = b.cmd.Wait() // the status says more
	if got := b.cmd.ProcessState.ExitCode(); got != status {
		b.t.Errorf("exit status %d, want %d", got, status)
	}
}

func TestStyles(t *testing.T) {
	for setting, c := range map[string]struct{ styles, escapes bool }{
		"NO_COLOR=": {true, true}, "NO_COLOR=1": {false, true}, "TERM=dumb": {false, false},
	} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			b := startBare(t, environment(t, setting))
			b.send("x := ragged.Of([][]int{{1}, {2, 3}})\nx\nmistake\n?ops.Gather\nif true {\nfmt.Println(6 * 7)\n}\n")
			b.await("42\r\n")
			if styled := regexp.MustCompile(`\x1b\[[\d;]*m`).MatchString(b.seen); styled != c.styles || strings.Contains(b.seen, "\x1b") != c.escapes {
				t.Errorf("want %+v, got %q", c, b.seen)
			}
			b.send("\x04")
			b.exitsWith(0)
		})
	}
}

func TestTheBannersExampleRuns(t *testing.T) {
	b := startBare(t, environment(t, "NO_COLOR=1"))
	var example string
	for _, line := range regexp.MustCompile(`(?m)^(?:Try|then) +(.*)\r`).FindAllStringSubmatch(b.seen, -1) {
		example += line[1] + "\n"
	}
	cmd := exec.Command(binary.Path(t))
	cmd.Stdin = strings.NewReader(example)
	if out, err := cmd.CombinedOutput(); err != nil || len(out) == 0 {
		t.Errorf("%s: %v\n%s", example, err, out)
	}
	b.send("\x04")
	b.exitsWith(0)
}

func TestSignals(t *testing.T) {
	b := startBare(t, environment(t))
	b.send("fmt.Println(6 * 7); for {}\r")
	b.await("42\r\n")
	_ = b.cmd.Process.Signal(syscall.SIGINT)
	b.await("interrupted")
	_ = b.cmd.Process.Signal(syscall.SIGTERM)
	b.await("\x1b[?2004l")
	b.exitsWith(1)
}

func TestUnwritableHistoryIsReportedOnce(t *testing.T) {
	b := startBare(t, environment(t, "TENSORREPL_HISTORY="+t.TempDir()))
	b.send("6 * 7\r")
	b.await("42\r\n")
	if strings.Count(b.seen, "History is not being saved") != 1 {
		t.Errorf("got %q", b.seen)
	}
	b.send("\x04")
	b.exitsWith(0)
}

func BenchmarkFirstPrompt(b *testing.B) {
	env := environment(b)
	for b.Loop() {
		repl := startBare(b, env)
		b.StopTimer()
		repl.send("\x04")
		repl.exitsWith(0)
		b.StartTimer()
	}
}
