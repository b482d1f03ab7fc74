package library_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl"
	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// row is a line of a table in docs/peers.md.
type row struct {
	ours, theirs []string
	checked      bool // it has a column of differences, and ours is one whole call
}

var quoted = regexp.MustCompile("`([^`]+)`")

func readRows() (rows []row) {
	code := func(cell string) []string {
		return mapped(quoted.FindAllStringSubmatch(cell, -1), func(match []string) string { return match[1] })
	}
	for text := range strings.Lines(tensorrepl.Peers()) {
		if cells := strings.Split(text, "|"); strings.HasPrefix(text, "| `") {
			rows = append(rows, row{code(cells[1]), code(cells[2]), len(cells) == 5})
		}
	}
	return rows
}

// TestThePeersPageIsTrue runs each call of the page as a cell would.
func TestThePeersPageIsTrue(t *testing.T) {
	cases, e := readCases(t), engine.New(engine.Options{})
	run(t, e, "func results(values ...any) []any { return values }")
	gradients := 0
	for _, r := range readRows() {
		if !r.checked {
			continue
		}
		for _, peer := range r.theirs {
			t.Run(peer, func(t *testing.T) {
				if len(cases[peer]) == 0 {
					t.Fatal("the page has this name twice, or the generator gave no case for it")
				}
				for _, c := range cases[peer] {
					call := compile(t, e, r.ours[0], c)
					if d := difference(nested(call(c.arguments)), c.want, 1e-7); d != "" {
						t.Errorf("%s with %v = %v: result%s", r.ours[0], c.names, c.arguments, d)
					}
					if checkGradient(t, func(x T) T { return bundled(call(unbundled(c.arguments, x))) }, bundled(c.arguments)) {
						gradients++
					}
				}
			})
			delete(cases, peer)
		}
	}
	for peer := range cases {
		t.Errorf("the page lacks %s", peer)
	}
	if gradients == 0 {
		t.Error("no result moved with its arguments, so no gradient was checked")
	}
}

// compile returns an expression as a function of the arguments of a case.
func compile(t *testing.T, e *engine.Engine, expression string, c peerCase) func(arguments []any) []any {
	parameters := make([]string, len(c.names))
	for k, name := range c.names {
		parameters[k] = fmt.Sprintf("%s %T", name, c.arguments[k])
	}
	f := reflect.ValueOf(run(t, e, fmt.Sprintf("(func(%s) []any { return results(%s) })", strings.Join(parameters, ", "), expression))[0])
	return func(arguments []any) []any { return f.Call(mapped(arguments, reflect.ValueOf))[0].Interface().([]any) }
}

func TestEverydayNamesExist(t *testing.T) {
	e := engine.New(engine.Options{})
	run(t, e, `x, level, device := ragged.Of([][]int{{1}}), 0, "cpu"`)
	for _, r := range readRows() {
		for _, ours := range r.ours {
			if !r.checked {
				run(t, e, "_ = "+ours)
			}
		}
	}
}

// TestEveryOpIsCheckedAndListed keeps a new op from escaping the manual, or the comparison with a peer.
func TestEveryOpIsCheckedAndListed(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "ops.md"))
	if err != nil {
		t.Fatal(err)
	}
	peerless := []string{"Grad", "VJP", "Define", "CheckGrad", "Uniform", "Normal", "RandomInts", "Var", "PaddingWaste", "ListPopList"} // each has tests of its own
	rows := readRows()
	for name := range everyOp(t) {
		uses := func(r row) bool { return r.checked && strings.Contains(r.ours[0], "ops."+name+"(") }
		if !slices.ContainsFunc(rows, uses) && !slices.Contains(peerless, name) {
			t.Errorf("no call in docs/peers.md uses ops.%s", name)
		}
		if !bytes.Contains(manual, []byte("`"+name+"`")) {
			t.Errorf("docs/ops.md does not list %s", name)
		}
	}
}
