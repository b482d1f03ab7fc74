package classroom

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

// container returns a command for the program in which /proc describes a cgroup with the given files.
// Nothing enforces those limits; the program only reads them.
func container(t *testing.T, limits map[string]string) *exec.Cmd {
	t.Helper()
	program, dir := binary.Path(t), t.TempDir()
	unshare := []string{"--map-root-user", "--mount", "sh", "-c", `mount --bind "$0" /proc && exec "$1"`, filepath.Join(dir, "proc")}
	files := map[string]string{
		"proc/self/cgroup":    "0::/class\n",
		"proc/self/mountinfo": fmt.Sprintf("30 20 0:26 / %s/cgroup rw - cgroup2 cgroup2 rw\n", dir),
	}
	for name, limit := range limits {
		files["cgroup/class/"+name] = limit + "\n"
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(program, filepath.Join(dir, "proc/self/exe")); err != nil {
		t.Fatal(err)
	}
	if err := exec.Command("unshare", append(unshare, "true")...).Run(); err != nil {
		testenv.Missing(t, "a mount namespace of its own, from unshare")
	}
	cmd := exec.CommandContext(t.Context(), "unshare", append(unshare, program)...)
	cmd.Env = append(os.Environ(), "GOMEMLIMIT=", "GOMAXPROCS=")
	return cmd
}

// shows pipes in cells, and looks for the patterns in all that is printed. Cells may fail.
func shows(t *testing.T, cmd *exec.Cmd, cells string, patterns ...string) {
	t.Helper()
	cmd.Stdin = strings.NewReader(cells + "\n")
	out, err := cmd.CombinedOutput()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).Match(out) {
			t.Errorf("no %s in (%v):\n%s", pattern, err, out)
		}
	}
}

func memoryMax(mebibytes int) map[string]string {
	return map[string]string{"memory.max": fmt.Sprint(mebibytes << 20)}
}

func TestMemoryLimitFollowsTheContainer(t *testing.T) {
	const cells = "import \"runtime/debug\"\ndebug.SetMemoryLimit(-1) >> 20"
	shows(t, container(t, memoryMax(1000)), cells, `^772$`)
	shows(t, container(t, memoryMax(200)), cells, `^100$`)
	shows(t, container(t, map[string]string{"memory.max": "max"}), cells, `^8796093022207$`)

	chosen := container(t, memoryMax(1000))
	chosen.Env = append(chosen.Env, "GOMEMLIMIT=300MiB")
	shows(t, chosen, cells, `^300$`)
}

func TestAnOpPastTheLimitIsRefused(t *testing.T) {
	shows(t, container(t, memoryMax(256)), `x := ragged.Of([][]float64{{1}, {2}})
big := ops.PadTo(x, 20_000_000, 0)
for range 40 { _ = ops.PadTo(x, 1_000_000, 0) }; fmt.Println("kept", x.Len())
%device`, `^input:2:.*out of memory`, `^kept 2$`, `cpu .* 128 MiB$`)
}

func TestACellThatOutgrowsTheLimitIsStopped(t *testing.T) {
	shows(t, container(t, memoryMax(256)), `import "time"
var hoard [][]byte
for range 2000 { hoard = append(hoard, make([]byte, 1<<20)); time.Sleep(time.Millisecond) }
time.Sleep(50 * time.Millisecond); fmt.Println("kept", len(hoard) > 100); hoard = nil
for range 300 { _ = make([]byte, 1<<20); time.Sleep(time.Millisecond / 4) }; fmt.Println("garbage is no fault")`,
		`^input:3:.*out of memory: the values have outgrown the limit of 128 MiB$`, `^kept true$`, `^garbage is no fault$`)
}

func TestGoroutinesOutliveAWatchedCell(t *testing.T) {
	shows(t, container(t, memoryMax(256)), "c := make(chan int)\ngo func() { c <- <-c + 1 }()\nc <- 41\n<-c", `^42$`)
}

func TestAKilledWorkerNamesTheLimit(t *testing.T) {
	shows(t, container(t, memoryMax(256)), "x := 1\n!kill -KILL $PPID; sleep 60\n6 * 7",
		`too much memory \(its container allows 256 MiB\)$`, `lost: x`, `^42$`)
}

func TestThreadsFollowTheLimit(t *testing.T) {
	t.Run("GOMAXPROCS", func(t *testing.T) {
		cmd := exec.CommandContext(t.Context(), binary.Path(t))
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
		shows(t, cmd, "%device", `cpu .*, 1 thread\b`)
	})
	t.Run("container", func(t *testing.T) {
		if runtime.NumCPU() <= 2 { //nolint:forbidigo // the question is whether a limit could be told from none
			t.Skip("needs more than 2 processors, since Go never goes below that")
		}
		shows(t, container(t, map[string]string{"cpu.max": "150000 100000"}), "%device", `cpu .*, 2 threads`)
	})
}
