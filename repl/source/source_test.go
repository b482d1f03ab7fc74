package source

import (
	"go/token"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl"
)

func TestReadiness(t *testing.T) {
	for status, cells := range map[repl.Status][]string{
		repl.Complete:   {"", "// note", "x := 1", "func f() {}\nf()", "x := 1\nimport \"os\"", "\ufeffx\r\n", "for {\n}"},
		repl.Incomplete: {"func f() {", "x := 1 +", "f(1,", "s := `a", "/* a", "x.", "if x {\n\ty := := 2", "import ("},
		repl.Invalid:    {"x := := 2", "}", "f(1 2", `s := "a`, "func f() {}}"},
	} {
		for _, code := range cells {
			if got := Readiness(code).Status; got != status {
				t.Errorf("%q is %s, want %s", code, got, status)
			}
		}
	}
}

func TestDeclarationsAreToldFromFunctionLiterals(t *testing.T) {
	syntax, err := Parse(token.NewFileSet(), repl.Cell{Code: `
		func (t T) M() {}; func(t T) R { return R{} }(t)
		func(int) func() { return nil }(1); func G[T any]() {}
		for i := 0; i < 1; i++ { type local int }; const c = 1`})
	if err != nil || len(syntax.Decls) != 3 || len(syntax.Body.List) != 3 {
		t.Errorf("%d declarations, %d statements, error %v", len(syntax.Decls), len(syntax.Body.List), err)
	}
}

func TestExcerptOfALongLineIsCutAndHasNoEscapes(t *testing.T) {
	code := strings.Repeat("a", 500) + "\x1b世X" + strings.Repeat("b", 500)
	lines := Place{&repl.Cell{Code: code}, strings.Index(code, "X")}.Excerpt()
	if !strings.Contains(lines[0], "a 世Xb") || len(lines[0]) > 250 || len(lines[1]) != len("    ")+103 {
		t.Errorf("got %q", lines)
	}
}
