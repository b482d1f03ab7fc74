package engine

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/check"
	"github.com/tensorrepl/tensorrepl/repl/source"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// Analysis is a cell as the type checker sees it. A final expression that is not a call appears as "_ = expression".
type Analysis struct {
	Code       string
	Program    bool // the cell starts with a package clause
	Imports    []*ast.ImportSpec
	Decls      []ast.Decl // constants, types, functions and methods; in a program, variables too
	Statements []ast.Stmt // the rest, in order
	Info       *types.Info
	Package    *types.Package

	syntax *source.Syntax
	unit   *check.Unit
	engine *Engine
}

func parsed(syntax *source.Syntax) *Analysis {
	return &Analysis{
		Code: syntax.Cell.Code, Program: syntax.Program, Imports: syntax.Imports, Decls: syntax.Decls,
		Statements: syntax.Body.List, syntax: syntax,
	}
}

func (e *Engine) checked(unit *check.Unit) *Analysis {
	a := parsed(unit.Syntax)
	a.Info, a.Package, a.unit, a.engine = unit.Info, unit.Package, unit, e
	return a
}

// Parse splits a cell into imports, declarations and statements without checking it, so Info and Package are nil.
func Parse(code string) (*Analysis, error) {
	syntax, err := source.Parse(token.NewFileSet(), repl.Cell{Code: code, Name: "cell"})
	if err != nil {
		return parsed(syntax), err
	}
	return parsed(syntax), nil
}

// IsComplete says whether code can be submitted as it stands.
func IsComplete(code string) repl.Readiness { return source.Readiness(code) }

// Analyze checks unfinished code against the live scope as far as it can, and changes nothing.
func (e *Engine) Analyze(code string) *Analysis {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.checked(e.scope.Analyze(code))
}

// Replay checks cells in order, from nothing and without running them, and leaves out those that are refused.
func (e *Engine) Replay(cells []repl.Cell) (analyses []*Analysis) {
	scope := check.NewScope(e.predeclared)
	for _, cell := range cells {
		if unit := scope.Check(cell); len(unit.Errors) == 0 {
			unit.Declare()
			unit.Commit()
			analyses = append(analyses, e.checked(unit))
		}
	}
	return analyses
}

// Offset returns the byte offset in Code of a position in Imports, Decls or Statements, or -1 for any other.
func (a *Analysis) Offset(pos token.Pos) int {
	if place, ok := a.syntax.Place(pos); ok {
		return place.Offset
	}
	return -1
}

// Pos is the inverse of Offset.
func (a *Analysis) Pos(offset int) token.Pos { return a.syntax.Pos(offset) }

// Visible returns what a name could mean at a byte offset: locals, the cell's and earlier cells' declarations,
// imported and pre-imported packages, and Go's own names, without those that are shadowed.
// A pre-imported package may be empty here; Import loads it.
func (a *Analysis) Visible(offset int) []types.Object {
	a.engine.mu.Lock()
	defer a.engine.mu.Unlock()
	return a.unit.Visible(offset)
}

// Identity numbers the top-level declaration that obj stands for, or returns 0 for a local, field, method or import.
// Within one Replay, a redefinition that earlier code follows (same type or signature) keeps the number.
func (a *Analysis) Identity(obj types.Object) int {
	if fn, ok := obj.(*types.Func); obj == nil || ok && fn.Signature().Recv() != nil {
		return 0
	}
	if decl := check.DeclOf(obj); decl != nil {
		return decl.ID
	}
	return 0
}

// Packages returns the sorted paths of the packages that a cell may import.
func Packages() []string { return symbols.Paths() }

// Import returns the types of a package that a cell may import.
func Import(path string) (*types.Package, error) { return check.Import(path) }
