package lower

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// invocation translates calls, go, defer and the making of closures.
func (t *translator) invocation(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		if !t.inlineBuiltin(instr) {
			t.call(instr)
		}
	case *ssa.Go:
		rt := t.Record.Runtime
		start := func(in []reflect.Value) []reflect.Value {
			rt.Go(host.Bind(in))
			return nil
		}
		t.doSafe(t.helper("Go", start, nil, t.postponed(&instr.Call)...))
	case *ssa.Defer:
		defers := t.defers
		t.block.calls = true
		if instr.DeferStack != nil { // the body of a loop over a function defers in the function around it
			defers = t.value(instr.DeferStack)
		}
		push := func(in []reflect.Value) []reflect.Value {
			(*host.Defers)(in[0].UnsafePointer()).Push(host.Bind(in[1:]))
			return nil
		}
		t.doSafe(t.helper("Defer", push, nil, append([]*expr{defers}, t.postponed(&instr.Call)...)...))
	case *ssa.MakeClosure:
		// Each closure comes from a function of its own, since yaegi's closures copy and share their whole frame.
		fn := instr.Fn.(*ssa.Function)
		if fn.Synthetic == "range-over-func yield" { // go/ssa gives the call of the iterator no position
			t.pos = fn.Pos()
		} else {
			t.watchCaptures(instr)
		}
		maker := t.export("closure", t.linker.Slot(fn).As(t.makerSignature(fn)))
		t.define(instr, t.doSafe(t.apply(maker, nil, instr.Bindings))...)
	default:
		return false
	}
	return true
}

// watchCaptures lets a later migration find the variables that only a closure leads to, if that may be kept.
func (t *translator) watchCaptures(closure *ssa.MakeClosure) {
	kept := slices.ContainsFunc(*closure.Referrers(), func(use ssa.Instruction) bool {
		c, ok := use.(ssa.CallInstruction)
		return !ok || c.Common().Value != closure
	})
	for _, binding := range closure.Bindings {
		if pointer, ok := binding.Type().(*types.Pointer); ok && kept {
			if watch := t.linker.Types().Watcher(pointer.Elem()); watch != nil {
				t.doSafe(t.helper("Watch", watch, nil, t.value(binding)))
			}
		}
	}
}

func (t *translator) call(instr *ssa.Call) {
	var prepared *expr
	compiled, callee := compiledCallee(instr), instr.Call.StaticCallee()
	if compiled != nil {
		prepared = t.callCompiled(instr, compiled)
	} else {
		prepared = t.prepare(&instr.Call)
	}
	if callee != nil && callee.Pkg != nil && callee.Pkg.Pkg.Path() == "math" {
		t.define(instr, t.doSafe(prepared)...)
		return
	}
	results := t.do(prepared)
	if _, builtin := instr.Call.Value.(*ssa.Builtin); !builtin {
		s := t.last()
		if compiled == nil {
			s.callee, _ = instr.Call.Value.(*ssa.Function)
		}
		t.mayCallOps = t.mayCallOps || callee == nil || isLibrary(callee)
		s.blocks, t.block.calls = callee == nil || !isInterpreted(callee), true
	}
	t.define(instr, results...)
}

func isLibrary(fn *ssa.Function) bool {
	return fn.Object() != nil && fn.Object().Pkg() != nil && strings.HasPrefix(fn.Object().Pkg().Path(), symbols.Module)
}

func isInterpreted(fn *ssa.Function) bool {
	return fn.Parent() != nil || fn.Pkg != nil && fn.Pkg.Pkg.Path() == "main"
}

// prepare evaluates the function and the arguments of a call, and returns the call.
func (t *translator) prepare(c *ssa.CallCommon) *expr {
	if c.IsInvoke() && c.Value.Type().String() == "sync.Locker" {
		return t.helper(c.Method.Name(), t.Record.Runtime.Override(c.Method.FullName()), nil, t.value(c.Value))
	}
	if c.IsInvoke() {
		in := append(returning(opaqueType), t.eraseAll(c.Signature().Params())...)
		signature := rtype.WrapFunc(reflect.FuncOf(in, t.eraseAll(c.Signature().Results()), false))
		index := integer(methodIndex(t.linker.Types().Real(c.Value.Type()), c.Method))
		found := t.do(t.helper("Method", host.Method, returning(signature, opaqueType), t.value(c.Value), index))
		return t.apply(unwrap(found[0]), found[1:], c.Args)
	}
	switch fn := c.Value.(type) {
	case *ssa.Builtin:
		return t.builtin(fn.Name(), c.Args)
	case *ssa.Function:
		return t.apply(t.callee(fn, t.signature(fn)), nil, c.Args)
	}
	return t.apply(unwrap(t.held(t.value(c.Value))), nil, c.Args)
}

// callee returns the slot of a function, to be called under a signature.
func (t *translator) callee(fn *ssa.Function, signature reflect.Type) *expr {
	return t.exportOnce([2]any{fn, signature}, fn.Name(), func() reflect.Value { return t.linker.Slot(fn).As(signature) })
}

// postponed evaluates and returns the function and the arguments of a call that is made later.
func (t *translator) postponed(c *ssa.CallCommon) []*expr {
	if fn, ok := c.Value.(*ssa.Function); ok { // as an argument, its slot would be read when this code is compiled
		return t.apply(unwrap(t.held(t.value(fn))), nil, c.Args).operands
	}
	return t.prepare(c).operands
}

func unwrap(fn *expr) *expr {
	return newExpr(isLocation, fn.typ.Field(0).Type, "%s."+rtype.FuncField, fn)
}

func (t *translator) apply(callee *expr, arguments []*expr, more []ssa.Value) *expr {
	for _, v := range more {
		arguments = append(slices.Clip(arguments), t.cast(t.value(v), callee.typ.In(len(arguments))))
	}
	return call(callee, arguments...)
}

func methodIndex(iface reflect.Type, method *types.Func) int {
	return slices.IndexFunc(slices.Collect(iface.Methods()), func(m reflect.Method) bool {
		return m.Name == method.Name() && (method.Exported() || m.PkgPath == method.Pkg().Path())
	})
}
