package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

var (
	boolType   = reflect.TypeFor[bool]()
	intType    = reflect.TypeFor[int]()
	stringType = reflect.TypeFor[string]()
	bytesType  = reflect.TypeFor[[]byte]()
	anyType    = reflect.TypeFor[rtype.Any]()
	opaqueType = reflect.TypeFor[rtype.Opaque]()
)

// export adds a value to the symbols that the function sees, under a name like hint.
func (f *function) export(hint string, value reflect.Value) *expr {
	if !token.IsIdentifier(hint) {
		hint = "f"
	}
	name := f.Name + "_" + hint
	if _, taken := f.symbols[name]; taken {
		name += "_" + strconv.Itoa(len(f.symbols))
	}
	f.symbols[name] = value
	return newExpr(isConstant, value.Type(), name)
}

// exportOnce is export for a value that a key identifies.
func (f *function) exportOnce(key any, hint string, value func() reflect.Value) *expr {
	if f.exported[key] == nil {
		f.exported[key] = f.export(hint, value())
	}
	return f.exported[key]
}

func (f *function) typeName(t reflect.Type) string {
	if t == rtype.Basic(t.Kind()) {
		return t.Name()
	}
	if pointsToArray(t) { // yaegi cannot index through a pointer type that it did not spell
		return "*" + f.typeName(t.Elem())
	}
	return f.exportOnce(t, "T", func() reflect.Value { return reflect.Zero(reflect.PointerTo(t)) }).form
}

func pointsToArray(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Array
}

func (f *function) erase(t types.Type) reflect.Type { return f.linker.Types().Erased(t) }

func (f *function) eraseAll(tuple *types.Tuple) (erased []reflect.Type) {
	for v := range tuple.Variables() {
		erased = append(erased, f.erase(v.Type()))
	}
	return erased
}

// signature returns the erased type of a function, whose receiver is its first parameter.
func (f *function) signature(fn *ssa.Function) reflect.Type {
	in := f.eraseAll(fn.Signature.Params())
	if receiver := fn.Signature.Recv(); receiver != nil {
		in = slices.Insert(in, 0, f.erase(receiver.Type()))
	}
	return reflect.FuncOf(in, f.eraseAll(fn.Signature.Results()), false)
}

// makerSignature returns the type of the function that makes fn's closures from its free variables.
func (f *function) makerSignature(fn *ssa.Function) reflect.Type {
	var in []reflect.Type
	for _, free := range fn.FreeVars {
		in = append(in, f.erase(free.Type()))
	}
	return reflect.FuncOf(in, []reflect.Type{rtype.WrapFunc(f.signature(fn))}, false)
}

func call(callee *expr, arguments ...*expr) *expr {
	form := "%s(" + strings.TrimSuffix(strings.Repeat("%s, ", len(arguments)), ", ") + ")"
	return newExpr(isCall, callee.typ, form, append([]*expr{callee}, arguments...)...)
}

// helper returns a call of a Go function, which is given the arguments' types and the results'.
// It either takes and returns []reflect.Value, or has parameters and results that lie in memory as those do.
func (f *function) helper(name string, fn any, results []reflect.Type, arguments ...*expr) *expr {
	in := typesOfExprs(arguments)
	signature := reflect.FuncOf(in, results, false)
	if generic, ok := fn.(func([]reflect.Value) []reflect.Value); ok {
		return call(f.export(name, reflect.MakeFunc(signature, generic)), arguments...)
	}
	own := reflect.TypeOf(fn)
	sameSize := func(a, b reflect.Type) bool { return a.Size() == b.Size() }
	if !slices.EqualFunc(slices.Collect(own.Ins()), in, sameSize) || !slices.EqualFunc(slices.Collect(own.Outs()), results, sameSize) {
		panic(fmt.Errorf("%s is a %s, not a %s", name, own, signature))
	}
	return call(f.export(name, rtype.Retype(reflect.ValueOf(fn), signature)), arguments...)
}

func typesOfExprs(exprs []*expr) (types []reflect.Type) {
	for _, e := range exprs {
		types = append(types, e.typ)
	}
	return types
}

func returning(results ...reflect.Type) []reflect.Type { return results }

// flag returns the current value of a variable of the host's.
func (f *function) flag(name string, address *bool) *expr {
	return newExpr(isFlag, boolType, "%s", f.exportOnce(address, name, reflect.ValueOf(address).Elem))
}

func integer(n int) *expr { return newExpr(isConstant, intType, strconv.Itoa(n)) }

func (f *function) zero(t reflect.Type) *expr {
	if t.Kind() == reflect.Pointer { // yaegi takes an exported nil pointer for a type
		return newExpr(isConstant, t, "nil")
	}
	type zeroOf struct{ reflect.Type }
	return f.exportOnce(zeroOf{t}, "zero", func() reflect.Value { return reflect.Zero(t) })
}
