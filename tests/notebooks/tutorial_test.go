package notebooks

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

func TestTutorialOverwritesNothing(t *testing.T) {
	dir := t.TempDir()
	tutorial := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), binary.Path(t), append([]string{"tutorial"}, args...)...)
		command.Dir = dir
		return command
	}
	if said := string(jupyterenv.Output(t, tutorial())); strings.Count(said, "wrote ") != 10 {
		t.Fatalf("want ten notebooks:\n%s", said)
	}
	edited, lost := filepath.Join(dir, "tensorrepl-course", "01-tour.ipynb"), filepath.Join(dir, "tensorrepl-course", "04-cond.ipynb")
	if err := os.Rename(lost, edited); err != nil {
		t.Fatal(err)
	}
	said := string(jupyterenv.Output(t, tutorial(filepath.Dir(edited))))
	for _, path := range []string{edited, lost} {
		if title := read(t, path).Cells[0].Source[0]; !strings.HasPrefix(title, "# Cond") || strings.Count(said, "kept ") != 9 {
			t.Errorf("%s starts with %q after:\n%s", path, title, said)
		}
	}
	if said, err := tutorial(edited).CombinedOutput(); err == nil || !strings.Contains(string(said), edited) {
		t.Errorf("a file passed for a folder: %s", said)
	}
}
