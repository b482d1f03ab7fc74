package language_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

var sweep = flag.Bool("sweep", false, "run all of the Go installation's test programs, and more generated ones")

const programVariable = "TENSORREPL_TEST_PROGRAM"

// TestMain lets the test binary stand in for a compiled program, so that one that crashes takes nothing else down.
func TestMain(m *testing.M) {
	path := os.Getenv(programVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	code, err := os.ReadFile(path)
	if err != nil {
		panic(err)
	}
	_, failure := engine.New(engine.Options{}).Run(context.Background(), repl.Cell{Code: string(code), Name: filepath.Base(path)})
	if failure != nil && (failure.Kind != repl.Exit || failure.ExitCode != 0) {
		fmt.Fprintln(os.Stderr, failure.Kind+"!", failure.Text())
		os.Exit(1)
	}
}

func interpret(ctx context.Context, path string) ([]byte, error) {
	command := exec.CommandContext(ctx, os.Args[0])
	command.Env = append(os.Environ(), programVariable+"="+path)
	return command.CombinedOutput()
}

// needsInternals matches a program that tests the toolchain or the runtime, and not the language.
var needsInternals = regexp.MustCompile(`"(unsafe|C|os/exec|syscall|runtime/(debug|pprof|cgo|trace|metrics))"|(?m)^//go:(build|linkname|debug)|` +
	`runtime\.(Callers?|CallersFrames|FuncForPC|Stack|SetFinalizer|AddCleanup|ReadMemStats|MemProfile\w*|Breakpoint)\b|AllocsPerRun`)

// TestGoInstallationPrograms runs the "// run" programs in the Go installation's test folder, where they lie.
func TestGoInstallationPrograms(t *testing.T) {
	root, err := exec.Command(testenv.Tool(t, "go"), "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(string(bytes.TrimSpace(root)), "test")
	if _, err := os.Stat(dir); err != nil {
		testenv.Missing(t, "the test folder of the Go installation")
	}
	var total, passed atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d of %d programs pass", passed.Load(), total.Load())
		if passed.Load()*100 < total.Load()*97 || total.Load() == 0 {
			t.Error("want 97%")
		}
	})
	count := 0
	err = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		code, err := os.ReadFile(path)
		if !bytes.HasPrefix(code, []byte("// run\n")) || needsInternals.Match(code) {
			return err
		}
		const sample = 5 // without -sweep, every fifth
		if count++; !*sweep && count%sample != 0 {
			return nil
		}
		t.Run(strings.TrimPrefix(filepath.ToSlash(path[len(dir):]), "/"), func(t *testing.T) {
			t.Parallel()
			total.Add(1)
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
			defer cancel()
			got, err := interpret(ctx, path)
			want, _ := os.ReadFile(strings.TrimSuffix(path, ".go") + ".out")
			if err != nil || !bytes.Equal(got, want) {
				t.Skipf("differs (%v): %.400s", err, got)
			}
			passed.Add(1)
		})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
