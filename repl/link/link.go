// Package link compiles checked cells into running code. It builds their go/ssa form, has each function lowered and
// interpreted, and joins the results through slots and variables that outlast the cell, so that earlier code calls
// a redefined function. Each function has an interpreter of its own, which is freed with it.
//
// It is not for other programs to import: its names may change in any release.
package link

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/check"
	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/lower"
	"github.com/tensorrepl/tensorrepl/repl/reify"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
	"github.com/tensorrepl/tensorrepl/repl/source"
)

// Linker holds the code and the variables of one scope.
type Linker struct {
	scope       *check.Scope
	runtime     *host.Runtime
	predeclared map[string]any
	types       *reify.Types
	program     program
	functions   map[string]keyedSlot
	lowered     map[*rtype.Slot]*lower.Code // of those functions
	instances   instances
	count       int
	storage     map[*check.Decl]reflect.Value // where each variable's address is kept
	build       *build                        // while Link runs
}

// build is what linking one unit has made. None of it takes effect unless all of it compiles.
type build struct {
	unit      *check.Unit
	slots     map[*ssa.Function]*rtype.Slot
	functions map[string]keyedSlot
	queue     []*ssa.Function
	waiting   map[*rtype.Slot]*ssa.Function
	lowered   map[*rtype.Slot]*lower.Code
	code      map[*rtype.Slot]reflect.Value
	hidden    map[types.Object]reflect.Value
}

// New returns a linker for a scope whose predeclared functions have the given values.
func New(scope *check.Scope, runtime *host.Runtime, predeclared map[string]any) *Linker {
	l := &Linker{
		scope: scope, runtime: runtime, predeclared: predeclared, instances: instances{},
		functions: map[string]keyedSlot{}, lowered: map[*rtype.Slot]*lower.Code{}, storage: map[*check.Decl]reflect.Value{},
	}
	l.types = reify.New(l)
	return l
}

// Cell is a linked unit.
type Cell struct {
	Run      func()
	results  []reflect.Value
	progress reflect.Value
	fresh    []*check.Decl
}

// Results returns the variables that hold the final expression's values.
func (c *Cell) Results() []reflect.Value { return c.results }

// Finish follows a cell's run. It takes back the declarations that were not reached, and frees replaced variables.
func (l *Linker) Finish(unit *check.Unit, cell *Cell) {
	unreached := cell.fresh[cell.progress.Int():]
	if undo := unit.Withdraw(unreached); undo != nil {
		defer undo.Release()
		l.invalidate()
		_, _ = l.Link(undo) // it only restates functions that compiled before, or stubs of them
	}
	for _, decl := range append(unit.Retired(), unreached...) {
		l.free(decl)
		l.retire(decl)
	}
}

// Link compiles a unit and commits it, or refuses it and changes nothing.
func (l *Linker) Link(unit *check.Unit) (*Cell, *source.Error) {
	unit.Declare()
	l.build = &build{
		unit: unit, slots: map[*ssa.Function]*rtype.Slot{}, functions: map[string]keyedSlot{},
		waiting: map[*rtype.Slot]*ssa.Function{}, lowered: map[*rtype.Slot]*lower.Code{},
		code: map[*rtype.Slot]reflect.Value{}, hidden: map[types.Object]reflect.Value{},
	}
	defer func() { l.build = nil }()
	cell, err := l.compileUnit(unit)
	if err != nil {
		l.types.Abort()
		for _, decl := range unit.Defined() {
			l.free(decl)
		}
		return nil, err
	}

	for slot, code := range l.build.code {
		slot.Set(code)
	}
	for key, function := range l.build.functions {
		if old := l.lowered[function.slot]; old != nil {
			old.Withdraw()
		}
		if code := l.build.code[function.slot]; code.IsValid() {
			function.signature = code.Type()
		}
		l.functions[key], l.lowered[function.slot] = function, l.build.lowered[function.slot]
	}
	if unit.Commit() {
		l.invalidate()
	}
	if l.types.Commit() {
		var variables []reflect.Value
		for _, decl := range l.scope.Variables() {
			variables = append(variables, l.Variable(decl))
		}
		l.types.Migrate(variables)
	}
	return cell, nil
}

// invalidate stops the functions that are now out of date from being called.
func (l *Linker) invalidate() {
	l.runtime.Invalidate()
	for _, code := range l.lowered {
		if code != nil && code.Record.IsOutdated() {
			code.Withdraw() // only a call through its slot is checked
		}
	}
}

func (l *Linker) compileUnit(unit *check.Unit) (cell *Cell, err *source.Error) {
	var pos token.Pos
	defer func() {
		if problem := recover(); problem != nil {
			if err, _ = problem.(*source.Error); err == nil {
				err = &source.Error{Place: l.Place(pos), Message: fmt.Sprint(problem)}
			}
		}
	}()
	runnable := unit.Runnable()
	l.renewInstances(unit)
	// This precedes building any type, which would take the unit's methods for ones without bodies.
	pkg := l.program.add(l.scope, unit, runnable.Progress.Pkg())
	for address, v := range runnable.Addresses {
		l.build.hidden[address] = pointerTo(l.holder(v))
	}
	for obj := range unit.Defined() {
		pos = obj.Pos()
		l.define(obj)
	}

	var steps []*rtype.Slot
	for _, name := range []string{"init", check.MainName, "main"} {
		if fn := pkg.Func(name); fn != nil && hasEffect(fn) && (name != "main" || unit.Program) {
			steps = append(steps, l.Slot(fn))
		}
	}
	cell = &Cell{progress: l.variable(runnable.Progress), fresh: runnable.Fresh}
	for _, result := range runnable.Results {
		pos = result.Pos()
		cell.results = append(cell.results, l.variable(result))
	}
	if runnable.Ignored != nil {
		l.variable(runnable.Ignored).Set(reflect.ValueOf(l.runtime.Ignored))
	}
	var zeroed []reflect.Value
	for _, v := range runnable.Zeroed {
		zeroed = append(zeroed, l.holder(v).Elem())
	}
	cell.Run = func() {
		for _, address := range zeroed {
			address.Set(reflect.New(address.Type().Elem()))
		}
		if unit.Program {
			for _, spec := range unit.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				host.Restart(path)
			}
		}
		for _, step := range steps {
			step.As(reflect.TypeFor[func()]()).Interface().(func())()
		}
	}
	for b := l.build; len(b.queue) > 0; b.queue = b.queue[1:] {
		fn := b.queue[0]
		code := l.Code(fn)
		made, err := interpret(code)
		if err != nil {
			return nil, &source.Error{Place: l.Place(fn.Pos()), Message: err.Error()}
		}
		if code.Record.Name != "" { // a cell's own statements are about to run
			made = dormant(made.Type(), code, rtype.BodyOf(made))
		}
		b.code[b.slots[fn]] = made
	}
	return cell, nil
}

func hasEffect(fn *ssa.Function) bool {
	_, returnsAtOnce := fn.Blocks[0].Instrs[0].(*ssa.Return)
	return !returnsAtOnce
}

// define makes sure that a declaration has its storage, type or code, even if nothing in the unit uses it.
func (l *Linker) define(obj types.Object) {
	switch obj := obj.(type) {
	case *types.Var:
		l.variable(obj)
	case *types.Func:
		if signature := obj.Signature(); signature.TypeParams() == nil && signature.RecvTypeParams() == nil {
			l.Slot(l.program.FuncValue(obj))
		}
	case *types.TypeName:
		iface, isInterface := obj.Type().Underlying().(*types.Interface)
		if named, ok := obj.Type().(*types.Named); ok && named.TypeParams() == nil && (!isInterface || iface.IsMethodSet()) {
			l.types.Real(named)
		}
	}
}

// Types implements lower.Linker.
func (l *Linker) Types() *reify.Types { return l.types }

// Place implements lower.Linker.
func (l *Linker) Place(pos token.Pos) source.Place { return l.scope.Place(pos) }

// Identify implements reify.Declarations.
func (l *Linker) Identify(obj *types.TypeName) (id, serial int) {
	if decl := check.DeclOf(obj); decl != nil {
		return decl.ID, check.OriginOf(obj.Pkg()).Serial
	}
	return 0, 0
}

// Method implements reify.Declarations.
func (l *Linker) Method(selection *types.Selection) *rtype.Slot {
	return l.Slot(l.program.MethodValue(selection))
}
