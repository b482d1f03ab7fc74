package lower

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"regexp"
	"testing"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
	"golang.org/x/tools/txtar"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/reify"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
	"github.com/tensorrepl/tensorrepl/repl/source"
)

var update = flag.Bool("update", false, "rewrite testdata with what the passes do now")

// TestPasses compares the function f of each pass's file before and after that pass.
func TestPasses(t *testing.T) {
	for i, pass := range passes {
		t.Run(pass.name, func(t *testing.T) {
			path := "testdata/" + pass.name + ".txtar"
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			input := archive.Files[0]
			before, after := lowerUpTo(t, string(input.Data), i), lowerUpTo(t, string(input.Data), i+1)
			if before == after {
				t.Error("the pass changed nothing")
			}
			want := string(txtar.Format(archive))
			archive.Files = []txtar.File{input, {Name: "before", Data: []byte(before)}, {Name: "after", Data: []byte(after)}}
			if got := txtar.Format(archive); *update {
				err = os.WriteFile(path, got, 0o644)
			} else if string(got) != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

// lowerUpTo returns the function f as it is after the first n passes.
func lowerUpTo(t *testing.T, code string, n int) string {
	l := &testLinker{fset: token.NewFileSet(), cell: repl.Cell{Code: code}}
	l.types = reify.New(l)
	file, err := parser.ParseFile(l.fset, "", code, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, _, err := ssautil.BuildPackage(&types.Config{}, l.fset, types.NewPackage("main", "main"), []*ast.File{file}, ssa.InstantiateGenerics)
	if err != nil {
		t.Fatal(err)
	}
	f := newFunction(pkg.Func("f"), l, l.request("F"))
	for _, pass := range passes[:n] {
		pass.run(f)
	}
	if f.blocks != nil {
		return regexp.MustCompile(`\bF_|\tvar .*\n|\tgoto b0\n`).ReplaceAllString(f.print(), "")
	}
	text := ""
	for _, instructions := range f.schedule {
		for _, instr := range instructions {
			if v, ok := instr.(ssa.Value); ok {
				text += v.Name() + " = "
			}
			text += instr.String() + "\n"
		}
	}
	return text
}

type testLinker struct {
	fset  *token.FileSet
	cell  repl.Cell
	types *reify.Types
}

func (l *testLinker) request(name string) Request {
	return Request{Name: name, Record: &host.Function{Runtime: &host.Runtime{}}}
}
func (l *testLinker) Types() *reify.Types                 { return l.types }
func (l *testLinker) Slot(*ssa.Function) *rtype.Slot      { return new(rtype.Slot) }
func (l *testLinker) Method(*types.Selection) *rtype.Slot { return new(rtype.Slot) }
func (l *testLinker) Identify(*types.TypeName) (int, int) { return 0, 0 }
func (l *testLinker) Code(fn *ssa.Function) *Code         { return Function(fn, l, l.request("Copy")) }
func (l *testLinker) Holder(g *ssa.Global) reflect.Value {
	return reflect.New(l.types.Real(g.Type()))
}
func (l *testLinker) Place(pos token.Pos) source.Place {
	return source.Place{Cell: &l.cell, Offset: l.fset.Position(pos).Offset}
}
