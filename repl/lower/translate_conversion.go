package lower

import (
	"errors"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// conversion translates conversions, to and from interfaces too.
func (t *translator) conversion(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.ChangeType:
		if types.IsInterface(instr.Type()) && t.erase(instr.Type()) != anyType {
			t.changeInterface(instr, instr.X) // a method table belongs to one interface type
		} else if x := t.value(instr.X); x.kind == isConstant {
			t.define(instr, x)
		} else {
			t.define(instr, t.held(x))
		}
	case *ssa.Convert:
		t.define(instr, t.convert(t.value(instr.X), t.erase(instr.Type())))
	case *ssa.SliceToArrayPointer:
		typ := t.erase(instr.Type())
		t.define(instr, t.do(t.helper("ArrayOfSlice", host.ArrayOfSlice, returning(typ), t.value(instr.X), integer(typ.Elem().Len())))...)
	case *ssa.MakeInterface:
		if !t.passedAsWords(instr) {
			t.define(instr, t.box(instr))
		}
	case *ssa.ChangeInterface:
		t.changeInterface(instr, instr.X)
	case *ssa.TypeAssert:
		t.assert(instr)
	default:
		return false
	}
	return true
}

// cast gives a value another type with the same layout.
func (t *translator) cast(e *expr, to reflect.Type) *expr {
	if e.typ == to {
		return e
	}
	same := func(p unsafe.Pointer) unsafe.Pointer { return p }
	pointer := t.doSafe(t.helper("cast", same, returning(reflect.PointerTo(to)), address(t.held(e))))[0]
	// The copy is a call so that fold leaves it here, before the variable that it reads is reused.
	return t.compute(newExpr(isCall, to, "*%s", pointer))
}

func (t *translator) convertNumber(x *expr, to reflect.Type) *expr {
	if x.typ == to {
		return x
	}
	return t.compute(newExpr(isOperation, to, to.Name()+"(%s)", t.held(x)))
}

func (t *translator) convert(x *expr, to reflect.Type) *expr {
	var fn any
	switch from := x.typ; {
	case from.Kind() == reflect.Pointer || to.Kind() == reflect.Pointer:
		panic(errors.New("conversions of unsafe.Pointer are not supported"))
	case from == to:
		return x
	case to == bytesType:
		fn = func(s string) []byte { return []byte(s) }
	case to.Kind() == reflect.Slice:
		fn = func(s string) []rune { return []rune(s) }
	case from == bytesType:
		fn = func(b []byte) string { return string(b) }
	case from.Kind() == reflect.Slice:
		fn = func(r []rune) string { return string(r) }
	case to == stringType:
		return t.compute(newExpr(isOperation, to, "string(%s)", t.held(x)))
	case to.Kind() == reflect.Float32 && (from.Kind() == reflect.Int || from.Kind() == reflect.Int64):
		fn = func(n int64) float32 { return float32(n) } // reflect would round twice
	case to.Kind() == reflect.Float32 && (from.Kind() == reflect.Uint || from.Kind() == reflect.Uint64):
		fn = func(n uint64) float32 { return float32(n) }
	default:
		return t.convertNumber(x, to)
	}
	return t.doSafe(t.helper("convert", fn, returning(to), x))[0]
}

func (t *translator) box(instr *ssa.MakeInterface) *expr {
	typ, reified := t.erase(instr.Type()), t.linker.Types()
	if c, ok := instr.X.(*ssa.Const); ok && typ == anyType {
		if _, basic := c.Type().(*types.Basic); basic && c.Value != nil {
			return t.export("k", reflect.ValueOf(rtype.Any{V: constantValue(c, t.erase(c.Type())).Interface()}))
		}
	}
	x := t.held(t.value(instr.X))
	if typ == anyType && x.typ == reified.Real(instr.X.Type()) { // erasing lost nothing, so yaegi can do it
		return t.compute(newExpr(isBoxing, typ, "%s", x))
	}
	if instr.X.Type().String() == "*os.File" {
		switch rt := t.Record.Runtime; instr.Type().String() {
		case "io.Reader":
			return t.doSafe(t.helper("Reader", rt.Reader, returning(typ), x))[0]
		case "io.Writer":
			return t.doSafe(t.helper("Writer", rt.Writer, returning(typ), x))[0]
		}
	}
	box := host.Box(reified.Handle(instr.X.Type()), reified.Handle(instr.Type()))
	return t.doSafe(t.helper("Box", box, returning(typ), address(x)))[0]
}

func (t *translator) changeInterface(v, x ssa.Value) {
	reified := t.linker.Types()
	convert := host.Convert(reified.Handle(x.Type()), reified.Handle(v.Type()), false, true)
	t.define(v, t.doSafe(t.helper("Convert", convert, returning(t.erase(v.Type()), boolType), t.value(x)))...)
}

func (t *translator) assert(instr *ssa.TypeAssert) {
	reified, typ := t.linker.Types(), t.erase(instr.AssertedType)
	from, to := reified.Handle(instr.X.Type()), reified.Handle(instr.AssertedType)
	do := t.do
	if instr.CommaOk {
		do = t.doSafe
	}
	if types.IsInterface(instr.AssertedType) {
		t.define(instr, do(t.helper("Convert", host.Convert(from, to, true, !instr.CommaOk), returning(typ, boolType), t.value(instr.X)))...)
		return
	}
	value := t.compute(t.zero(typ))
	ok := do(t.helper("Unbox", host.Unbox(from, to, !instr.CommaOk), returning(boolType), t.value(instr.X), address(value)))
	t.define(instr, value, ok[0])
}
