package language_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// compareWithToolchain runs a program both ways, and reports the first line that differs.
func compareWithToolchain(t *testing.T, program string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(program), 0o644); err != nil {
		t.Fatal(err)
	}
	compiled, err := exec.Command(testenv.Tool(t, "go"), "run", "-gcflags=-d=fmahash=qn", path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, compiled)
	}
	got, want := strings.Split(newNotebook(t, engine.Options{}).run(program).String(), "\n"), strings.Split(string(compiled), "\n")
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || got[i] != want[i] {
			saved, _ := os.CreateTemp("", "differs-*.go")
			_, _ = saved.WriteString(program)
			t.Fatalf("line %d of %s:\n got %q\nwant %q", i+1, saved.Name(), got[min(i, len(got)-1):min(i+3, len(got))], want[min(i, len(want)-1)])
		}
	}
}

func TestGeneratedProgramsAgreeWithTheToolchain(t *testing.T) {
	seeds := 2
	if *sweep {
		seeds = 40
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { compareWithToolchain(t, generate(uint64(seed), 60)) })
	}
}

func TestWrittenProgramsAgreeWithTheToolchain(t *testing.T) {
	paths, _ := filepath.Glob("testdata/programs/*.go")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			program, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			compareWithToolchain(t, string(program))
		})
	}
}
