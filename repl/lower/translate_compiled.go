package lower

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// callCompiled returns a call of a compiled function, under the signature that costs yaegi least: one that takes a
// pointer and its type in place of an interface that only this call needs, and has no results if none is used.
func (t *translator) callCompiled(instr *ssa.Call, fn *ssa.Function) *expr {
	signature := t.signature(fn)
	var arguments []*expr
	for i, argument := range instr.Call.Args {
		if boxed, ok := argument.(*ssa.MakeInterface); ok && t.passedAsWords(boxed) {
			typ := t.linker.Types().Real(boxed.X.Type())
			word := t.exportOnce(typeWordOf{typ}, "type", func() reflect.Value { return reflect.ValueOf(rtype.TypeWord(typ)) })
			arguments = append(arguments, word, t.value(boxed.X))
		} else {
			arguments = append(arguments, t.cast(t.value(argument), signature.In(i)))
		}
	}
	results := slices.Collect(signature.Outs())
	if len(*instr.Referrers()) == 0 && rtype.InRegisters(results) {
		results = nil
	}
	return call(t.callee(fn, reflect.FuncOf(typesOfExprs(arguments), results, false)), arguments...)
}

type typeWordOf struct{ reflect.Type }

// passedAsWords reports whether callCompiled makes this interface, so that nothing else need.
func (t *translator) passedAsWords(boxed *ssa.MakeInterface) bool {
	uses := *boxed.Referrers()
	if len(uses) != 1 || t.erase(boxed.Type()) != anyType || !pointsToImported(boxed.X.Type()) {
		return false
	}
	c, ok := uses[0].(*ssa.Call)
	return ok && compiledCallee(c) != nil && rtype.InRegisters(slices.Collect(t.signature(compiledCallee(c)).Ins()))
}

// pointsToImported reports whether a type is a pointer to one that no later cell can revise.
func pointsToImported(typ types.Type) bool {
	pointer, ok := types.Unalias(typ).(*types.Pointer)
	if !ok {
		return false
	}
	named, ok := types.Unalias(pointer.Elem()).(*types.Named)
	return ok && named.TypeArgs().Len() == 0 && isImported(named.Obj())
}

func isImported(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Pkg().Path() != "main" && obj.Parent() == obj.Pkg().Scope()
}

func compiledCallee(c *ssa.Call) *ssa.Function {
	if fn, ok := c.Call.Value.(*ssa.Function); ok && fn.Blocks == nil && !isInterpreted(fn) {
		return fn
	}
	return nil
}
