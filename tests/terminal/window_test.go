//go:build unix

package terminal_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

// patience is how long a test waits for what should come at once.
const patience = 30 * time.Second

// environment returns that of a user whose home is a new folder.
func environment(t testing.TB, more ...string) []string {
	t.Helper()
	path := filepath.Dir(binary.Path(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	return append([]string{"PATH=" + path, "HOME=" + t.TempDir(), "TERM=xterm-256color", "LANG=C.UTF-8"}, more...)
}

// window is a shell in tmux, which stands in for the user's terminal and tells what is on its screen.
type window struct {
	t      *testing.T
	tmux   string
	socket string
	env    []string
}

// newWindow starts the REPL from a shell, and clears the banner away.
func newWindow(t *testing.T, width, height int) *window {
	t.Helper()
	t.Parallel()
	folder, err := os.MkdirTemp("", "tmux") // t.TempDir is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	w := &window{t, testenv.Tool(t, "tmux"), filepath.Join(folder, "socket"), environment(t, "PS1=$ ")}
	w.do("-f", os.DevNull, "new-session", "-d", "-c", folder, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "sh", "-i")
	t.Cleanup(func() { w.do("kill-server") })
	w.launch()
	return w
}

func (w *window) launch() {
	w.t.Helper()
	w.ends("$")
	w.enter("tensorrepl")
	w.ends(">>>")
	w.wipe()
}

func (w *window) wipe() {
	w.t.Helper()
	w.press("C-l")
	w.await(`\A>>>\z`, "capture-pane", "-p")
	w.do("clear-history")
}

func (w *window) do(args ...string) string {
	w.t.Helper()
	cmd := exec.Command(w.tmux, append([]string{"-u", "-S", w.socket}, args...)...)
	cmd.Env = w.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("tmux %q: %v\n%s", args, err, out)
	}
	return string(bytes.TrimRight(out, "\n"))
}

func (w *window) press(keys ...string) { w.do(append([]string{"send-keys"}, keys...)...) }

func (w *window) write(text string) { w.press("-l", "--", text) }

func (w *window) enter(lines ...string) { w.write(strings.Join(lines, "\r") + "\r") }

func (w *window) paste(text string) {
	w.do("set-buffer", "--", text)
	w.do("paste-buffer", "-p")
}

// await waits until what a tmux command prints matches a pattern.
func (w *window) await(pattern string, command ...string) {
	w.t.Helper()
	expression := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		got := w.do(command...)
		if expression.MatchString(got) {
			return
		} else if time.Now().After(deadline) {
			w.t.Fatalf("the window shows\n%s\nwhich does not match\n%s", got, pattern)
		}
	}
}

// matches waits for a pattern in the screen and its scrollback.
func (w *window) matches(pattern string) {
	w.t.Helper()
	w.await(pattern, "capture-pane", "-p", "-S", "-")
}

func (w *window) shows(lines ...string) {
	w.t.Helper()
	w.matches(`\A` + regexp.QuoteMeta(strings.Join(lines, "\n")) + `\z`)
}

func (w *window) ends(lines ...string) {
	w.t.Helper()
	w.matches(`(?m)^` + regexp.QuoteMeta(strings.Join(lines, "\n")) + `\z`)
}

func (w *window) hasCursorAt(column, row int) {
	w.t.Helper()
	w.await("^"+strconv.Itoa(column)+" "+strconv.Itoa(row)+"$", "display-message", "-p", "#{cursor_x} #{cursor_y}")
}
