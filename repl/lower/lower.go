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
	// Address returns a pointer to a top-level variable.
	Address(*ssa.Global) reflect.Value
	Place(token.Pos) source.Place
}

// The names that lowered source gives its package of symbols, and its one function.
const (
	Package = "h"
	Entry   = "F"
)

// Code is a lowered function.
type Code struct {
	Source  string
	Symbols map[string]reflect.Value // the contents of Package
	// Finish turns the interpreted Entry into the function for the slot.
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
	{"polls", addPolls},
	{"sites", trackSites},
}

// Function lowers fn, and adds its sites to record. It panics with a *source.Error on what it must refuse.
func Function(fn *ssa.Function, linker Linker, record *host.Function) Code {
	f := newFunction(fn, linker, record)
	for _, pass := range passes {
		pass.run(f)
	}
	return Code{f.print(), f.symbols, f.finish}
}

// finish wraps a function that defers, or each closure that it makes, in what runs the deferred calls.
func (f *function) finish(compiled reflect.Value) reflect.Value {
	if f.ssa.Recover == nil {
		return compiled
	}
	rt, signature := f.record.Runtime, f.signature(f.ssa)
	if len(f.ssa.FreeVars) == 0 {
		return rt.Guard(signature, compiled)
	}
	maker := f.makerSignature(f.ssa)
	return reflect.MakeFunc(maker, func(captured []reflect.Value) []reflect.Value {
		closure := reflect.New(maker.Out(0)).Elem()
		closure.Field(0).Set(rt.Guard(signature, compiled.Call(captured)[0].Field(0)))
		return []reflect.Value{closure}
	})
}
