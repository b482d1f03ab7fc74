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
	"slices"
	"strings"
	"testing"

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

// needsInternals matches a program that tests the toolchain or the runtime, and not the language.
var needsInternals = regexp.MustCompile(`"(unsafe|C|os/exec|syscall|runtime/(debug|pprof|cgo|trace|metrics))"|(?m)^//go:(build|linkname|debug)|` +
	`runtime\.(Callers?|CallersFrames|FuncForPC|Stack|SetFinalizer|AddCleanup|ReadMemStats|MemProfile\w*|Breakpoint)\b|AllocsPerRun`)

// failing are the programs that do not pass, and why.
var failing = map[string]string{
	"divmod.go":                "too many operations for an interpreter",
	"fixedbugs/issue13169.go":  "too many operations for an interpreter",
	"fixedbugs/issue16249.go":  "too many operations for an interpreter",
	"fixedbugs/issue59680.go":  "too many operations for an interpreter",
	"fixedbugs/issue79186.go":  "too many operations for an interpreter",
	"ken/divconst.go":          "too many operations for an interpreter",
	"ken/modconst.go":          "too many operations for an interpreter",
	"fixedbugs/issue4316.go":   "recursion deeper than the limit",
	"peano.go":                 "recursion deeper than the limit",
	"fixedbugs/issue29190.go":  "the wording of append past the largest int",
	"fixedbugs/issue30116.go":  "the wording of slicing an array out of range",
	"fixedbugs/issue30116u.go": "the wording of an unsigned index past the largest int",
	"typeparam/nested.go":      "the names of types declared inside generic functions",
}

// slow programs pass, but take seconds.
var slow = []string{"copy.go", "stack.go", "fixedbugs/issue39541.go", "fixedbugs/issue67255.go", "fixedbugs/issue80188.go"}

// installationPrograms returns the test folder of the Go installation, and its "// run" programs of one file.
func installationPrograms(t *testing.T) (dir string, names []string) {
	root, err := exec.Command(testenv.Tool(t, "go"), "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(string(bytes.TrimSpace(root)), "test")
	if _, err := os.Stat(dir); err != nil {
		testenv.Missing(t, "the test folder of the Go installation")
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" || strings.Contains(name, ".dir/") {
			return err
		}
		code, err := os.ReadFile(filepath.Join(dir, name))
		if bytes.HasPrefix(code, []byte("// run\n")) && !needsInternals.Match(code) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir, names
}

// TestGoInstallationPrograms runs every fourth of those programs where it lies, or with -sweep all.
func TestGoInstallationPrograms(t *testing.T) {
	testenv.RacesOnPurpose(t)
	dir, names := installationPrograms(t)
	t.Logf("%d of %d programs should pass", len(names)-len(failing), len(names))
	if len(failing)*100 > len(names)*3 {
		t.Error("that is under 97%")
	}
	for i, name := range names {
		if failing[name] != "" || !*sweep && (i%4 != 0 || slices.Contains(slow, name)) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(dir, name)
			command := exec.CommandContext(t.Context(), os.Args[0])
			command.Env = append(os.Environ(), programVariable+"="+path, "GOROOT="+filepath.Dir(dir)) // which -trimpath forgets
			got, err := command.CombinedOutput()
			if want, _ := os.ReadFile(strings.TrimSuffix(path, ".go") + ".out"); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%v: %.1000s", err, got)
			}
		})
	}
}
