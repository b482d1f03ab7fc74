// Package engine runs cells of Go and keeps their values.
//
// A cell passes through the packages beside this one: source parses it, check decides what it means, link has lower
// turn each function into what yaegi runs, and host runs that. Values have the types that compiled code would give
// them, made by reify and rtype, so callers use them as any other Go value.
//
// It is not for other programs to import: its names may change in any release.
package engine

import (
	"context"
	"go/token"
	"go/types"
	"io"
	"reflect"
	"sync"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/check"
	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/link"
	"github.com/tensorrepl/tensorrepl/repl/source"
)

// Options configure an Engine.
type Options struct {
	// Predeclared holds functions that every cell sees, such as Display. A user's own name shadows them.
	// Their signatures may mention only Go's predeclared types.
	Predeclared map[string]any
	// Background receives, on any goroutine, the failure of a goroutine whose cell has ended.
	Background func(*repl.Failure)
	// Hints returns advice on the type error at a byte offset of a cell's code. It may call the engine.
	Hints func(code string, offset int) []string
	// Stdin and Stderr, when set, stand in for os.Stdin and os.Stderr wherever a cell reads or writes those.
	Stdin  io.Reader
	Stderr io.Writer
}

// Engine runs cells, one at a time. Its other methods may be called from any goroutine, even while a cell runs.
type Engine struct {
	options     Options
	predeclared *types.Package
	runtime     *host.Runtime

	mu     sync.Mutex
	scope  *check.Scope
	linker *link.Linker
}

// New returns an engine with nothing defined.
func New(options Options) *Engine {
	e := &Engine{
		options:     options,
		predeclared: declare(options.Predeclared),
		runtime:     &host.Runtime{Stdin: options.Stdin, Stderr: options.Stderr},
	}
	if options.Background != nil {
		e.runtime.Background = func(fault *host.Fault) { options.Background(e.describe(context.Background(), fault)) }
	}
	e.Reset()
	return e
}

func declare(functions map[string]any) *types.Package {
	pkg := types.NewPackage(link.PredeclaredPath, link.PredeclaredPath)
	for name, fn := range functions {
		signature, err := types.Eval(token.NewFileSet(), nil, token.NoPos, reflect.TypeOf(fn).String())
		if err != nil {
			panic(err)
		}
		pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, name, signature.Type.(*types.Signature)))
	}
	return pkg
}

// Reset forgets every declaration and ends the goroutines that cells started.
func (e *Engine) Reset() {
	e.runtime.StopAll()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.scope = check.NewScope(e.predeclared)
	e.linker = link.New(e.scope, e.runtime, e.options.Predeclared)
}

// Run runs a cell and returns the values of its final expression, without a nil error or the count of fmt.Println
// and its kin. Cancelling ctx interrupts the cell and the goroutines that it started.
func (e *Engine) Run(ctx context.Context, cell repl.Cell) ([]any, *repl.Failure) {
	linked, finish, refusals := e.compile(cell)
	if len(refusals) > 0 {
		return nil, e.refusal(refusals)
	}
	run := linked.Run
	if wrap, ok := ctx.Value(aroundKey{}).(func(run func())); ok {
		run = func() { wrap(linked.Run) }
	}
	fault := e.runtime.Run(ctx, run)
	finish()
	if fault != nil {
		return nil, e.describe(ctx, fault)
	}
	var values []any
	for _, result := range linked.Results() {
		if result.Type() != reflect.TypeFor[error]() || !result.IsNil() {
			values = append(values, result.Interface())
		}
	}
	return values, nil
}

type aroundKey struct{}

// Around returns a context with which Run calls wrap on the cell's goroutine, to run the cell in its turn.
func Around(ctx context.Context, wrap func(run func())) context.Context {
	return context.WithValue(ctx, aroundKey{}, wrap)
}

// compile checks and links a cell. Call finish when it has run.
func (e *Engine) compile(cell repl.Cell) (linked *link.Cell, finish func(), refusals []*source.Error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	linker, unit := e.linker, e.scope.Check(cell)
	defer unit.Release()
	if len(unit.Errors) > 0 {
		return nil, nil, unit.Errors
	}
	linked, err := linker.Link(unit)
	if err != nil {
		return nil, nil, []*source.Error{err}
	}
	return linked, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		linker.Finish(unit, linked)
	}, nil
}

// Call runs f as a cell is run, for host code that may call a user's function or method.
func (e *Engine) Call(ctx context.Context, f func()) *repl.Failure {
	if fault := e.runtime.Run(ctx, f); fault != nil {
		return e.describe(ctx, fault)
	}
	return nil
}
