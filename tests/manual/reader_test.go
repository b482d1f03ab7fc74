package manual_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal"
	"github.com/tensorrepl/tensorrepl/repl/worker"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// reader follows one page from top to bottom, with a home, a folder and a session of their own.
type reader struct {
	t         *testing.T
	home, dir string
	session   repl.Session
	cells     int
}

func newReader(t *testing.T) *reader {
	r := &reader{t: t, home: t.TempDir()}
	r.dir = filepath.Join(r.home, "work")
	r.must(os.Mkdir(r.dir, 0o700))
	return r
}

func (r *reader) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// checkOut fills the folder with a copy of the working tree, beside the same third-party data.
func (r *reader) checkOut() {
	root := testenv.Root(r.t)
	entries, err := os.ReadDir(root)
	r.must(err)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."), name == "dist", name == "tensorrepl":
		case entry.IsDir():
			r.must(os.CopyFS(filepath.Join(r.dir, name), os.DirFS(filepath.Join(root, name))))
		default:
			content, err := os.ReadFile(filepath.Join(root, name))
			r.must(errors.Join(err, r.write(name, string(content))))
		}
	}
	r.must(os.Symlink(filepath.Join(root, "..", "shared"), filepath.Join(r.home, "shared")))
}

// reachesOut matches what could change the real machine, perhaps as root: an absolute path, or an installer.
// It catches a forgotten mark, and is no sandbox.
var reachesOut = regexp.MustCompile(`(?m)(?:^|[\s="'>])/(?:etc|home|opt|root|tmp|usr|var)\b\S*|\b(?:sudo|apt|micromamba|conda|pip|npm)\b|--sys-prefix|--papermill|\.ci/\S*|tests/peers/run`)

// follow does what a block says. Of a transcript, it also returns what the reader really saw.
func (r *reader) follow(b block) (transcript string, err error) {
	code, err := b.toRun()
	if err != nil || code == "" {
		return "", err
	}
	typed := code
	if b.isTranscript() {
		typed = strings.Join(slices.Concat(typedCell.FindAllString(code, -1), typedCommand.FindAllString(code, -1)), "")
	}
	if found := reachesOut.FindString(typed); found != "" {
		return "", fmt.Errorf("%q reaches outside the page's folder; change the example, or mark it as not run", strings.TrimSpace(found))
	}
	for _, need := range b.needs {
		if name, isVariable := strings.CutPrefix(need, "$"); !isVariable {
			testenv.Tool(r.t, need)
		} else if os.Getenv(name) == "" {
			testenv.Missing(r.t, need+", which .ci/tools sets")
		}
	}
	switch {
	case b.file != "" && b.language == "diff":
		return "", r.patch(b.file, code)
	case b.file != "":
		return "", r.write(b.file, code)
	case b.language == "go" && regexp.MustCompile(`(?m)^package main$`).MatchString(code):
		return "", r.goRun(code)
	case b.language == "go":
		if shown, failed := r.enter(code); failed {
			return "", errors.New(shown)
		}
		return "", nil
	case b.language == "repl":
		return r.converse(code), nil
	case b.language == "sh":
		return "", succeeds(r.bash("set -eo pipefail\n" + code))
	case b.language == "console":
		return r.console(code), nil
	case b.language == "python":
		return "", succeeds(r.bash(`"$TENSORREPL_PYTHON" -c "$1"`, code))
	}
	return "", fmt.Errorf("nothing runs a block of %s; CONTRIBUTING.md lists the kinds of example", b.language)
}

func (r *reader) write(name, content string) error {
	path := filepath.Join(r.dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}

// patch applies a diff that has no line numbers, which other changes to the file would outdate.
func (r *reader) patch(name, diff string) error {
	content, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		return err
	}
	side := func(other string) string {
		return regexp.MustCompile(`(?m)^(?:[`+other+`].*\n|.)`).ReplaceAllString(diff, "")
	}
	before, after := side("+"), side("-")
	if n := strings.Count(string(content), before); n != 1 {
		return fmt.Errorf("%s has these lines %d times:\n%s", name, n, before)
	}
	return r.write(name, strings.Replace(string(content), before, after, 1))
}

// enter runs a cell, and returns what the prompt shows of it.
func (r *reader) enter(code string) (shown string, failed bool) {
	screen, err := os.CreateTemp(r.home, "screen")
	r.must(err)
	defer screen.Close()
	nobody, err := os.Open(os.DevNull)
	r.must(err)
	defer nobody.Close()
	out := terminal.NewPlain(nobody, screen, screen)

	if r.session == nil {
		r.session = worker.Start(worker.Options{})
		r.t.Cleanup(func() { r.session.Close() })
		if failure := r.session.Execute(r.t.Context(), repl.Cell{Code: "%env HOME=" + r.home + "\n%cd " + r.dir, Silent: true}, out); failure != nil {
			r.t.Fatal(failure.Text())
		}
	}
	info, err := screen.Stat()
	r.must(err)

	r.cells++
	cell := repl.Cell{Code: strings.TrimSuffix(code, "\n"), Name: fmt.Sprint("cell ", r.cells), Medium: display.Medium{Width: 100}}
	failure := r.session.Execute(r.t.Context(), cell, out)
	r.must(out.Finish(failure))
	all, err := os.ReadFile(screen.Name())
	r.must(err)
	return string(all[info.Size():]), failure != nil
}

var (
	typedCell    = regexp.MustCompile(`(?m)^>>> .*\n(?:\.\.\.(?: .*)?\n)*`)
	cellPrompt   = regexp.MustCompile(`(?m)^(?:>>>|\.\.\.) ?`)
	typedCommand = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

// converse types the cells of a transcript.
func (r *reader) converse(transcript string) string {
	var seen strings.Builder
	for _, typed := range typedCell.FindAllString(transcript, -1) {
		shown, _ := r.enter(cellPrompt.ReplaceAllString(typed, ""))
		seen.WriteString(typed + shown)
	}
	return seen.String()
}

// console types the commands of a transcript into one shell.
func (r *reader) console(transcript string) string {
	var script strings.Builder
	var echoes []string
	for i, typed := range typedCommand.FindAllStringSubmatch(transcript, -1) {
		fmt.Fprintf(&script, "printf %%s \"${%d}\"\n%s\n", i+1, typed[1])
		echoes = append(echoes, typed[0])
	}
	seen, _ := r.bash(script.String(), echoes...).CombinedOutput() // a transcript may show a failure
	return string(seen)
}

// goRun compiles a program against the working tree, which is stricter than a cell.
func (r *reader) goRun(program string) error {
	if err := r.write("main.go", program); err != nil {
		return err
	}
	return succeeds(r.bash(`go build -C "$1" -o "$PWD/main" "$PWD/main.go" && ./main`, testenv.Root(r.t)))
}

// bash returns a shell that has the program, Go's caches, and nothing else of the real user's.
func (r *reader) bash(script string, arguments ...string) *exec.Cmd {
	settings, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	r.must(err)
	caches := strings.Split(string(settings), "\n")
	cmd := exec.CommandContext(r.t.Context(), testenv.Tool(r.t, "bash"), append([]string{"-c", script, "bash"}, arguments...)...)
	cmd.Dir = r.dir
	cmd.Env = []string{
		"HOME=" + r.home, "PWD=" + r.dir,
		"PATH=" + filepath.Dir(binary.Path(r.t)) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TENSORREPL_PYTHON=" + os.Getenv("TENSORREPL_PYTHON"), "PYTHONDONTWRITEBYTECODE=1",
		"GOCACHE=" + caches[0], "GOMODCACHE=" + caches[1], "GOPROXY=off", "GOTOOLCHAIN=local",
		"GOFLAGS=-trimpath -buildvcs=false", "CGO_ENABLED=0", // as in CI, so that a copy of the tree is not compiled afresh
	}
	return cmd
}

func succeeds(cmd *exec.Cmd) error {
	out, err := cmd.CombinedOutput()
	if err == nil && strings.Contains(string(out), "no tests to run") {
		err = errors.New("a -run pattern matches nothing")
	}
	if err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}
