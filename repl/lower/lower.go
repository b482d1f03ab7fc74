package lower

import (
	"go/token"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/reify"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
	"github.com/tensorrepl/tensorrepl/repl/source"
)

// Linker finds what a function refers to. It panics with an error where there is no such thing.
type Linker interface {
	Types() *reify.Types
	// Slot returns the slot of a function. For one with free variables, that holds the function that makes its closures.
	Slot(*ssa.Function) *rtype.Slot
	// Code returns a function's lowered code, or nil if it has none yet.
	Code(*ssa.Function) *Code
	// Holder returns a pointer to the address of a top-level variable, which moves when it is declared again.
	Holder(*ssa.Global) reflect.Value
	Place(token.Pos) source.Place
}

// Request says how to lower a function.
type Request struct {
	Name     string         // for the lowered function, and the start of its symbols' names; unique and exported
	Record   *host.Function // receives the function's sites
	RunsOnce bool
}

// Code is a lowered function.
type Code struct {
	Name    string
	Source  string                   // its declaration
	Symbols map[string]reflect.Value // the other names in that
	Copies  []*Code                  // the functions to declare before it, in order
	Current bool                     // copies are called only while this is set
	// Finish turns the interpreted function into the one for the slot.
	Finish func(reflect.Value) reflect.Value
}

var passes = []struct {
	name string
	run  func(*function)
}{
	{"order", order},
	{"translate", translate},
	{"fold", fold},
	{"phis", eliminatePhis},
	{"share", share},
	{"direct", callDirectly},
	{"polls", addPolls},
	{"sites", trackSites},
}

// Function lowers fn. It panics with a *source.Error on what it must refuse.
func Function(fn *ssa.Function, linker Linker, request Request) *Code {
	f := newFunction(fn, linker, request)
	for _, pass := range passes {
		pass.run(f)
	}
	return &Code{Name: f.Name, Source: f.print(), Symbols: f.symbols, Copies: f.copies, Current: true, Finish: f.finisher()}
}

// finisher returns what wraps a function that defers, or each closure that it makes, to run the deferred calls.
func (f *function) finisher() func(reflect.Value) reflect.Value {
	if f.ssa.Recover == nil {
		return func(compiled reflect.Value) reflect.Value { return compiled }
	}
	rt, signature, maker := f.Record.Runtime, f.signature(f.ssa), f.makerSignature(f.ssa)
	return func(compiled reflect.Value) reflect.Value {
		if maker.NumIn() == 0 {
			return rt.Guard(signature, compiled)
		}
		return reflect.MakeFunc(maker, func(captured []reflect.Value) []reflect.Value {
			closure := reflect.New(maker.Out(0)).Elem()
			closure.Field(0).Set(rt.Guard(signature, compiled.Call(captured)[0].Field(0)))
			return []reflect.Value{closure}
		})
	}
}
