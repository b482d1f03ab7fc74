package classroom

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

// TestOwnFilesArePrivate lists all that a running prompt has written, under the most careless umask.
// TestHub does the same for a kernel's sockets.
func TestOwnFilesArePrivate(t *testing.T) {
	program, home := binary.Path(t), t.TempDir()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", `umask 0 && exec "$0"`, program)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "TMPDIR=" + home, "TERM=xterm"}
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = terminal.Close(), cmd.Wait() })

	screen := bufio.NewScanner(terminal)
	for _, step := range [][2]string{
		{"", "Ctrl-D"},
		{"visual.Lengths(ragged.Of([][]int{{1}, {2, 3}}))\r", "wasted"},
		{"!echo $((6 * 7 * 101))\r", "4242"},
	} {
		fmt.Fprint(terminal, step[0])
		for seen := false; !seen; seen = strings.Contains(screen.Text(), step[1]) {
			if !screen.Scan() {
				t.Fatalf("the prompt never showed %q", step[1])
			}
		}
	}

	var written []string
	err = fs.WalkDir(os.DirFS(home), ".", func(name string, _ fs.DirEntry, err error) error {
		if info, statErr := os.Lstat(filepath.Join(home, name)); statErr == nil && name != "." {
			written = append(written, fmt.Sprint(info.Mode(), " ", name))
		}
		return err
	})
	want := []string{"drwx------ .local", "drwx------ .local/state", "drwx------ .local/state/tensorrepl", "-rw------- .local/state/tensorrepl/history"}
	if err != nil || !slices.Equal(written, want) {
		t.Errorf("wrote %q, want %q (%v)", written, want, err)
	}
}
