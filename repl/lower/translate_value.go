package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// value returns the expression for an operand. It emits nothing.
func (t *translator) value(v ssa.Value) *expr {
	if e, ok := t.values[v]; ok {
		return e
	}
	if l, ok := t.locations[v]; ok {
		return address(l.expr)
	}
	switch v := v.(type) {
	case *ssa.Const:
		return t.constant(v)
	case *ssa.Global:
		holder := t.holder(v)
		return newExpr(isLocation, holder.Type().Elem(), "*%s", t.export(v.Name(), holder))
	case *ssa.Function:
		typ := rtype.WrapFunc(t.signature(v))
		return newExpr(isLocation, typ, "*%s", t.export(v.Name(), t.linker.Slot(v).As(typ).Addr()))
	}
	panic(fmt.Errorf("%s has no value", v))
}

func (t *translator) holder(global *ssa.Global) reflect.Value {
	return reflect.NewAt(t.erase(global.Type()), t.linker.Holder(global).UnsafePointer())
}

func address(e *expr) *expr { return newExpr(isAddress, reflect.PointerTo(e.typ), "&%s", e) }

func text(s string) *expr { return newExpr(isConstant, stringType, strconv.Quote(s)) }

func (t *translator) constant(c *ssa.Const) *expr {
	typ := t.erase(c.Type())
	if c.Value == nil {
		return t.zero(typ)
	}
	value := constantValue(c, typ)
	switch {
	case typ == stringType:
		return text(value.String())
	case typ == intType && value.Int() == int64(int32(value.Int())) && value.Int() >= 0:
		return integer(int(value.Int()))
	}
	return t.export("k", value)
}

func constantValue(c *ssa.Const, typ reflect.Type) reflect.Value {
	v := reflect.New(typ).Elem()
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c.Value))
	case v.Kind() == reflect.String && c.Value.Kind() == constant.Int: // T('a'), where T is string
		v.SetString(string(rune(c.Int64())))
	case v.Kind() == reflect.String:
		v.SetString(constant.StringVal(c.Value))
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case v.CanFloat():
		v.SetFloat(c.Float64())
	default:
		v.SetComplex(c.Complex128())
	}
	return reflect.ValueOf(v.Interface()) // not a variable, which yaegi would take it for
}

// operator translates arithmetic and comparisons.
func (t *translator) operator(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		t.define(instr, t.binary(instr))
	case *ssa.UnOp:
		if instr.Op == token.MUL || instr.Op == token.ARROW {
			return false
		}
		x := t.held(t.value(instr.X))
		t.define(instr, t.compute(newExpr(isOperation, x.typ, instr.Op.String()+"%s", x)))
	default:
		return false
	}
	return true
}

func operation(result reflect.Type, x *expr, op token.Token, y *expr) *expr {
	e := newExpr(isOperation, result, "%s "+strings.ReplaceAll(op.String(), "%", "%%")+" %s", x, y)
	e.op = op
	return e
}

func (t *translator) binary(instr *ssa.BinOp) *expr {
	x, y, site := t.value(instr.X), t.value(instr.Y), 0
	constantY, _ := instr.Y.(*ssa.Const)
	switch instr.Op {
	case token.EQL, token.NEQ:
		return t.equality(instr, x, y)
	case token.QUO, token.REM:
		if constantY == nil || constant.Sign(constantY.Value) == 0 {
			y = t.held(y)
			if isInteger(instr.Type()) {
				site = t.site(true)
			}
		}
	case token.SHL, token.SHR:
		x = t.held(x)
		if reflect.Zero(y.typ).CanInt() && !isNonNegative(instr.Y, false) {
			y = t.held(y)
			t.failIf(operation(boolType, y, token.LSS, integer(0)), t.raise("runtime error: negative shift amount"))
		}
	}
	if y.kind != isVariable {
		x = t.held(x)
	}
	return t.computeAt(operation(t.erase(instr.Type()), x, instr.Op, y), site)
}

func (t *translator) equality(instr *ssa.BinOp, x, y *expr) *expr {
	if isNil(instr.X) {
		x, y = y, x
	}
	x, site := t.held(x), 0
	switch _, isFunc := instr.X.Type().Underlying().(*types.Signature); {
	case isFunc:
		x, y = t.cast(x, opaqueType), t.zero(opaqueType)
	case x.typ.Kind() == reflect.Slice || x.typ.Kind() == reflect.Map:
		y = t.zero(opaqueType)
	case isNil(instr.X) || isNil(instr.Y):
		y = t.zero(x.typ)
	default:
		if y = t.cast(y, x.typ); x.typ.Kind() == reflect.Struct || x.typ.Kind() == reflect.Array {
			site = t.site(true) // it may hold an interface whose value cannot be compared
		}
	}
	return t.computeAt(operation(boolType, x, instr.Op, y), site)
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

func isInteger(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

// asInt returns an index or a size, which may be of any integer type.
func (t *translator) asInt(v ssa.Value) *expr {
	if c, ok := v.(*ssa.Const); ok {
		return t.constant(ssa.NewConst(constant.MakeInt64(c.Int64()), types.Typ[types.Int]))
	}
	return t.convertNumber(t.value(v), intType)
}
