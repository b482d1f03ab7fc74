//go:build unix

package session_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

func (u *user) workerID() int {
	u.t.Helper()
	id, err := strconv.Atoi(u.ok("!printf $PPID").String())
	if err != nil {
		u.t.Fatal(err)
	}
	return id
}

func signal(t *testing.T, id int, s syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(id, s); err != nil {
		t.Fatal(err)
	}
}

// lifeline is a named pipe. Its reader sees the end once every process that had it open has ended.
type lifeline struct {
	t    *testing.T
	path string
	file chan *os.File
}

func newLifeline(t *testing.T) *lifeline {
	l := &lifeline{t, filepath.Join(t.TempDir(), "lifeline"), make(chan *os.File, 1)}
	if err := syscall.Mkfifo(l.path, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() {
		file, _ := os.Open(l.path) // waits for the first writer
		l.file <- file
	}()
	return l
}

// job is a shell command that leaves the pipe open in a background process that ignores interrupts.
func (l *lifeline) job() string {
	return fmt.Sprintf("!exec 3>'%s'; sleep 1000 & echo started", l.path)
}

func (l *lifeline) ends() {
	l.t.Helper()
	ended := make(chan error, 1)
	go func() {
		file := <-l.file
		defer file.Close()
		_, err := io.ReadAll(file)
		ended <- err
	}()
	select {
	case err := <-ended:
		if err != nil {
			l.t.Fatal(err)
		}
	case <-time.After(patience):
		l.t.Fatal("a process lives on")
	}
}

func TestTheMemoryKillerIsNamed(t *testing.T) {
	u := start(t)
	u.ok("big := 1")
	id, line := u.workerID(), newLifeline(t)
	c := u.begin(line.job() + "; wait").waitFor("started")
	signal(t, id, syscall.SIGKILL)
	c.failsWith(`^crash \| .*killed, most likely by the system for using too much memory\nlost: big;`)
	line.ends()
	u.shows("1 + 1", "<result 2>")
}

func TestADeathBetweenCellsIsReported(t *testing.T) {
	u := start(t)
	u.ok("before := 1")
	signal(t, u.workerID(), syscall.SIGTERM)
	if !eventually(func() bool {
		return len(u.Complete("befor", 5).Candidates) == 0 && len(u.Complete("%wh", 3).Candidates) > 0
	}) {
		t.Fatal("no new worker")
	}
	match(t, u.ok("1 + 1").String(), `^<stderr>the worker died after the last cell: .*terminated.*\nlost: before;.*</stderr><result 2>$`)
	u.shows("1 + 1", "<result 2>")
}

func TestAWorkerThatWillNotStopIsReplaced(t *testing.T) {
	u := start(t)
	u.ok("frozen := 1")
	id := u.workerID()
	c := u.begin(endless["loop"]).waitFor("started")
	signal(t, id, syscall.SIGSTOP)
	u.Complete("froze", 5) // must return
	c.interrupt()
	c.failsWith(`^crash \| .*had not stopped 5s after the interrupt.*\nlost: frozen;`)
	u.shows("1 + 1", "<result 2>")
}

func TestAnInterruptEndsOnlyItsOwnShellJobs(t *testing.T) {
	u := start(t)
	earlier, current := newLifeline(t), newLifeline(t)
	u.ok(earlier.job() + "; echo $! > job")
	c := u.begin(current.job() + "; wait").waitFor("started")
	c.interrupt()
	c.failsWith("^interrupted")
	current.ends()
	u.ok("!kill -0 $(cat job) && ! ps -o stat= -p $(cat job) | grep Z")
	u.Close()
	earlier.ends()
}

func TestNoProcessOutlivesAKilledFrontEnd(t *testing.T) {
	t.Parallel()
	line := newLifeline(t)
	front := exec.Command(binary.Path(t))
	stdin, _ := front.StdinPipe()
	stdout, _ := front.StdoutPipe()
	if front.Stderr = os.Stderr; front.Start() != nil {
		t.Fatal("cannot start the program")
	}
	defer front.Wait() //nolint:errcheck // it is killed
	// The worker, its child and a shell's job each hold the lifeline, and the worker is frozen too.
	fmt.Fprintf(stdin, `import ("os"; "os/exec")
held, _ := os.OpenFile(%q, os.O_WRONLY, 0)
child := exec.Command("sh", "-c", "trap '' HUP; sleep 1000")
child.Stdout = held
child.Start()
%s
!kill -STOP $PPID; echo frozen
`, line.path, line.job())
	for lines := bufio.NewScanner(stdout); lines.Text() != "frozen"; {
		if !lines.Scan() {
			t.Fatal("the program ended early")
		}
	}
	signal(t, front.Process.Pid, syscall.SIGKILL)
	line.ends()
}
