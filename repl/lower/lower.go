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
	Record  *host.Function
	defers  bool // it takes further arguments, so only its slot may be called
	current bool // copies are called only while this is set
	// Finish turns the interpreted function into the one for the slot.
	Finish func(reflect.Value) reflect.Value
}

// Withdraw makes the callers of the function's copies go through its slot instead. Those that are running read the flag
// as a plain word, and one that sees it late has only made its call a moment early.
//
//go:norace
func (c *Code) Withdraw() { c.current = false }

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
	return &Code{
		Name: f.Name, Source: f.print(), Symbols: f.symbols, Copies: f.copies,
		Record: f.Record, defers: fn.Recover != nil, current: !f.Record.IsOutdated(), Finish: f.finisher(),
	}
}

// finisher returns what prepares the function, or each closure that it makes, to be called from outside its
// interpreter. One that defers is wrapped to run the deferred calls.
func (f *function) finisher() func(reflect.Value) reflect.Value {
	record, defers, signature, maker := f.Record, f.ssa.Recover != nil, f.signature(f.ssa), f.makerSignature(f.ssa)
	finish := func(fn reflect.Value) reflect.Value {
		if record.Watch(fn); defers {
			return record.Runtime.Guard(signature, fn)
		}
		return fn
	}
	if maker.NumIn() == 0 {
		return finish
	}
	return func(compiled reflect.Value) reflect.Value {
		makeClosure := *rtype.BodyOf(compiled)
		return reflect.MakeFunc(maker, func(captured []reflect.Value) []reflect.Value {
			results := makeClosure(captured)
			if fn := finish(results[0].Field(0)); defers {
				results[0] = reflect.New(maker.Out(0)).Elem()
				results[0].Field(0).Set(fn)
			}
			return results
		})
	}
}
