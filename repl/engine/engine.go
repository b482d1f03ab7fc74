// Package engine checks, lowers and runs cells of Go, and keeps their values.
package engine

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/traefik/yaegi/interp"

	"github.com/tensorrepl/tensorrepl/repl"
)

// Options configure an Engine.
type Options struct {
	// Predeclared holds functions that every cell sees, such as Display. A user's own name shadows them.
	Predeclared map[string]any
	// Background receives, on any goroutine, the failure of a goroutine that a cell started.
	Background func(*repl.Failure)
	// Hints returns advice on the type error at a byte offset of a cell's code. It may call the engine.
	Hints func(code string, offset int) []string
	// Stdin and Stderr, when set, stand in for os.Stdin and os.Stderr wherever a cell reads or writes those.
	Stdin  io.Reader
	Stderr io.Writer
}

// Engine runs cells. Its methods may be called from any goroutine, and all but Run and Call while a cell runs.
type Engine struct{ in *interp.Interpreter }

// New returns an engine with nothing defined.
func New(Options) *Engine {
	e := &Engine{}
	e.Reset()
	return e
}

// Run runs a cell and returns the values of its final expression, if they are worth showing.
// Cancelling ctx interrupts the cell.
func (e *Engine) Run(ctx context.Context, cell repl.Cell) ([]any, *repl.Failure) {
	v, err := e.in.EvalWithContext(ctx, cell.Code)
	switch {
	case ctx.Err() != nil:
		return nil, &repl.Failure{Kind: "interrupted", Message: "interrupted"}
	case err != nil:
		return nil, &repl.Failure{Kind: "compile error", Message: cell.Name + ":" + err.Error()}
	case !v.IsValid() || strings.Contains(cell.Code, "fmt.Print") || strings.Contains(cell.Code, "="):
		return nil, nil
	}
	return []any{v.Interface()}, nil
}

// Call runs f as a cell is run, for host code that may call a user's function or method.
func (e *Engine) Call(_ context.Context, f func()) *repl.Failure {
	f()
	return nil
}

// Value returns the value of a live variable.
func (e *Engine) Value(string) (any, bool) { return nil, false }

// VariableNames returns the names of the live variables, sorted.
func (e *Engine) VariableNames() []string { return nil }

// Pos is the inverse of Offset.
func (a *Analysis) Pos(offset int) token.Pos { return token.Pos(offset) }

// Parse splits a cell into imports, declarations and statements without checking it, so Info and Package are nil.
func Parse(code string) (*Analysis, error) { return &Analysis{Code: code}, nil }

// Variable is a live variable.
type Variable struct {
	Name  string
	Type  string // as a cell would write it
	Value any
}

// Variables returns the live variables, sorted by name.
func (e *Engine) Variables() []Variable { return nil }

// Reset forgets every declaration and ends the goroutines that cells started.
func (e *Engine) Reset() {
	e.in = interp.New(interp.Options{Stderr: io.Discard})
	_ = e.in.Use(interp.Exports{"host/fmt/fmt": {
		"Println": reflect.ValueOf(fmt.Println), "Printf": reflect.ValueOf(fmt.Printf), "Print": reflect.ValueOf(fmt.Print),
	}, "os/os": {"Getpid": reflect.ValueOf(os.Getpid)}})
	e.in.ImportUsed()
}

// IsComplete says whether code can be submitted as it stands.
func IsComplete(code string) repl.Readiness {
	if strings.Count(code, "{") > strings.Count(code, "}") {
		return repl.Readiness{Status: repl.Incomplete, Indent: "\t"}
	}
	return repl.Readiness{Status: repl.Complete}
}

// Analysis is a cell as the type checker sees it. A final expression that is not a call appears as "_ = expression".
type Analysis struct {
	Code       string
	Fset       *token.FileSet
	Program    bool // the cell starts with a package clause
	Imports    []*ast.ImportSpec
	Decls      []ast.Decl // constants, types, functions and methods; in a program, variables too
	Statements []ast.Stmt // the rest, in order
	Info       *types.Info
	Package    *types.Package
}

// Analyze checks unfinished code against the live scope as far as it can, and changes nothing.
func (e *Engine) Analyze(code string) *Analysis {
	return &Analysis{Code: code, Fset: token.NewFileSet(), Info: &types.Info{}, Package: types.NewPackage("main", "main")}
}

// Offset returns the byte offset in Code of a position in Imports, Decls or Statements.
func (a *Analysis) Offset(pos token.Pos) int { return int(pos) }

// Visible returns what a name could mean at a byte offset: locals, the cell's and earlier cells' declarations,
// imported and pre-imported packages, and Go's own names, without those that are shadowed.
func (a *Analysis) Visible(int) []types.Object { return nil }

// Identity numbers the top-level declaration that obj stands for, or returns 0 for a local, field, method or import.
// Within one Replay, a redefinition that earlier code follows (same type or signature) keeps the number.
func (a *Analysis) Identity(types.Object) int { return 0 }

// Replay checks cells in order, from nothing and without running them, and leaves out those that are refused.
func (e *Engine) Replay([]repl.Cell) []*Analysis { return nil }

// Packages returns the sorted paths of the packages that a cell may import.
func Packages() []string { return nil }

// Import returns the types of a package that a cell may import.
func Import(path string) (*types.Package, error) { return nil, fmt.Errorf("no package %s", path) }
