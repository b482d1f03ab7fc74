package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/host"
)

func callsBuiltin(instr ssa.Instruction, name string) bool {
	c, ok := instr.(ssa.CallInstruction)
	if !ok {
		return false
	}
	builtin, ok := c.Common().Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}

// inlineBuiltin translates the built-in functions that need no call, and reports whether this is one.
func (t *translator) inlineBuiltin(instr *ssa.Call) bool {
	builtin, ok := instr.Call.Value.(*ssa.Builtin)
	if !ok {
		return false
	}
	arguments := instr.Call.Args
	switch name := builtin.Name(); name {
	case "len", "cap":
		t.define(instr, t.compute(newExpr(isOperation, intType, name+"(%s)", t.held(t.value(arguments[0])))))
	case "min", "max":
		t.define(instr, t.extreme(name, arguments))
	case "append":
		list, ok := arguments[1].(*ssa.Slice)
		if !ok || !appendedAlone(list.X) {
			return false
		}
		slice := t.held(t.value(arguments[0]))
		element := t.cast(t.locations[list.X].expr, slice.typ.Elem())
		t.define(instr, t.compute(newExpr(isCall, slice.typ, "append(%s, %s)", slice, element)))
	case "ssa:deferstack":
		if t.values[instr] = t.defers; t.defers == nil {
			t.values[instr] = t.zero(opaqueType)
		}
	case "ssa:wrapnilchk":
		pointer := t.held(t.value(arguments[0]))
		receiver, method := constant.StringVal(arguments[1].(*ssa.Const).Value), constant.StringVal(arguments[2].(*ssa.Const).Value)
		message := fmt.Sprintf("value method %s.%s called using nil *%s pointer", receiver, method, strings.TrimPrefix(receiver, "main."))
		t.failIf(operation(boolType, pointer, token.EQL, t.zero(pointer.typ)), t.raise(message))
		t.define(instr, pointer)
	default:
		return false
	}
	return true
}

func (t *translator) extreme(name string, arguments []ssa.Value) *expr {
	best := t.value(arguments[0])
	for _, argument := range arguments[1:] {
		next := t.held(t.value(argument))
		if fn := floatExtreme(name, next.typ.Kind()); fn != nil {
			best = t.doSafe(t.helper(name, fn, returning(next.typ), best, next))[0]
			continue
		}
		op := token.LSS
		if name == "max" {
			op = token.GTR
		}
		result := t.newVariable(next.typ)
		result.variable.fixed = true
		t.emit(assign(result, best))
		t.emit(&statement{when: operation(boolType, next, op, result), then: []*statement{assign(result, next)}})
		best = t.compute(result)
	}
	return best
}

// floatExtreme returns min or max for floats, where NaN and -0 make it more than a comparison.
func floatExtreme(name string, kind reflect.Kind) any {
	switch kind {
	case reflect.Float32:
		return extremeOf[float32](name)
	case reflect.Float64:
		return extremeOf[float64](name)
	}
	return nil
}

func extremeOf[F float32 | float64](name string) func(a, b F) F {
	if name == "max" {
		return func(a, b F) F { return max(a, b) }
	}
	return func(a, b F) F { return min(a, b) }
}

// builtin returns a call of the helper for a built-in function.
func (t *translator) builtin(name string, values []ssa.Value) *expr {
	var arguments []*expr
	for _, v := range values {
		arguments = append(arguments, t.value(v))
	}
	switch rt := t.Record.Runtime; name {
	case "append":
		return t.helper(name, host.Append, returning(arguments[0].typ), arguments[0], t.elementsFor(arguments[0], arguments[1]))
	case "copy":
		return t.helper(name, host.Copy, returning(intType), arguments[0], t.elementsFor(arguments[0], arguments[1]))
	case "delete":
		return t.helper(name, host.Delete, nil, arguments[0], t.cast(arguments[1], arguments[0].typ.Key()))
	case "clear":
		return t.helper(name, host.Clear, nil, arguments...)
	case "close":
		return t.helper(name, host.Close, nil, arguments...)
	case "panic":
		return t.helper(name, host.Panic, nil, arguments...)
	case "print":
		return t.helper(name, rt.Print("", ""), nil, arguments...)
	case "println":
		return t.helper(name, rt.Print(" ", "\n"), nil, arguments...)
	case "recover":
		return t.helper(name, host.Recover, returning(anyType), t.claimed())
	case "complex", "real", "imag":
		fn := complexBuiltin(name, arguments[0].typ.Kind())
		return t.helper(name, fn, returning(reflect.TypeOf(fn).Out(0)), arguments...)
	}
	panic(fmt.Errorf("%s is not supported", name))
}

// elementsFor returns the second argument of append or copy as a slice of the first's type.
func (t *translator) elementsFor(slice, elements *expr) *expr {
	if elements.typ == stringType {
		return t.convert(elements, bytesType)
	}
	return t.cast(elements, slice.typ)
}

// claimed returns the panic that this function may recover, which it asks for before anything else.
func (t *translator) claimed() *expr {
	if t.claim == nil {
		t.claim = assign(t.newVariable(opaqueType), t.helper("Claim", t.Record.Runtime.Claim, returning(opaqueType)))
		t.blocks[0].statements = slices.Insert(t.blocks[0].statements, 0, t.claim)
	}
	return t.claim.to[0]
}

func complexBuiltin(name string, kind reflect.Kind) any {
	switch {
	case kind == reflect.Float32:
		return func(re, im float32) complex64 { return complex(re, im) }
	case kind == reflect.Float64:
		return func(re, im float64) complex128 { return complex(re, im) }
	case kind == reflect.Complex64 && name == "real":
		return func(c complex64) float32 { return real(c) }
	case kind == reflect.Complex64:
		return func(c complex64) float32 { return imag(c) }
	case name == "real":
		return func(c complex128) float64 { return real(c) }
	}
	return func(c complex128) float64 { return imag(c) }
}
