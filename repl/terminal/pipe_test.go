package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// recorder is a session that notes its cells, each after its line number.
type recorder struct {
	repl.Session
	cells []string
}

func (r *recorder) Execute(_ context.Context, cell repl.Cell, _ repl.Output) *repl.Failure {
	r.cells = append(r.cells, fmt.Sprint(cell.Line+1, ":", cell.Code))
	return nil
}

func (*recorder) IsComplete(code string) repl.Readiness {
	if strings.HasPrefix(code, "%%") && !strings.HasSuffix(code, "\n") {
		return repl.Readiness{Status: repl.Incomplete}
	}
	return repl.Readiness{Status: repl.Complete}
}

func (*recorder) Inspect(string, int, display.Medium) (display.Data, bool) {
	return display.Data{}, false
}

func fileOf(t *testing.T, content string) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestPipedInputIsSplitIntoCells(t *testing.T) {
	long := `s := "` + strings.Repeat("x", 1<<20) + `"`
	for input, want := range map[string][]string{
		"a\n\n// note\n/* two\nlines */\nb": {"1:a", "6:b"},
		"/* two\nlines */ a\nb\n":           {"1:/* two\nlines */ a", "3:b"},
		"a /* two\nlines */\nb\n":           {"1:a /* two\nlines */", "3:b"},
		"if a {\n\n} else {\n}\nb\n":        {"1:if a {\n\n} else {\n}", "5:b"},
		"a +\n// why\nb\nx.\nLen()\n":       {"1:a +\n// why\nb", "4:x.\nLen()"},
		"import (\n\"os\"\n)\nf(1,\n2)\n":   {"1:import (\n\"os\"\n)", "4:f(1,\n2)"},
		"s := `{\n\n%who\n`\nt := \"{\"\n":  {"1:s := `{\n\n%who\n`", "5:t := \"{\""},
		"outer:\nfor {\n}\n":                {"1:outer:\nfor {\n}"},
		"!echo {\n%%writefile f\n{\n\na\n":  {"1:!echo {", "2:%%writefile f\n{\n", "5:a"},
		"\ufeffif a {\r\n}\r\nb\r\n":        {"1:if a {\n}", "3:b"},
		"\xff\xfea\x00\r\x00\n\x00\xe9\x00": {"1:a", "2:é"},
		long + "\nb":                        {"1:" + long, "2:b"},
		"a\nexit\nb\n":                      {"1:a"},

		// A mistake ends its own cell, and no part of a block escapes from it.
		"f(1\nb\n":                       {"1:f(1", "2:b"},
		"s := \"open\nb\n@\n}\nc\n":      {"1:s := \"open", "2:b", "3:@", "4:}", "5:c"},
		"func f() {\ng(:= 1\nh()\n}\nb":  {"1:func f() {\ng(:= 1\nh()\n}", "5:b"},
		"func f() {\ng())\nh()\n}\nb":    {"1:func f() {\ng())\nh()\n}", "5:b"},
		"a\nfunc f() {\nnever closed\n":  {"1:a", "2:func f() {\nnever closed"},
		"a\n/* never closed\nb\n":        {"1:a", "2:/* never closed\nb"},
		"f(func() {\na\n}, x[\n1])\nb\n": {"1:f(func() {\na\n}, x[\n1])", "5:b"},

		"// Doc.\npackage main\n\nfunc main() {\nf()\n}\n\n// f.\nfunc f() {}\nf()\n": {
			"2:package main\n\nfunc main() {\nf()\n}\n\n// f.\nfunc f() {}", "10:f()",
		},
		"package main\nfunc main() {}\npackage main\n": {"1:package main\nfunc main() {}", "3:package main"},
	} {
		var session recorder
		if err := Run(&session, fileOf(t, input), os.Stdout, os.Stderr); err != nil {
			t.Errorf("%.60q: %v", input, err)
		}
		if !slices.Equal(session.cells, want) {
			t.Errorf("%.60q gives %.60q, want %.60q", input, session.cells, want)
		}
	}
}

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	readOnly := fileOf(t, "")
	out := NewPlain(readOnly, readOnly, os.Stderr)
	out.Write(repl.Stdout, "lost")
	if _, ok := errors.AsType[*os.PathError](out.Finish(nil)); !ok {
		t.Error("the failed write went unreported")
	}
}
