package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// location is the memory that an address stands for.
type location struct {
	expr *expr // nil for a blank field
	site int   // where reaching it may follow a nil pointer, or 0
}

// memory translates variables, fields, elements, loads and stores.
func (t *translator) memory(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Alloc:
		t.allocate(instr)
	case *ssa.FieldAddr:
		whole := t.base(instr.X)
		t.locate(instr, location{field(whole.expr, pointee(instr.X), instr.Field), whole.site})
	case *ssa.Field:
		t.define(instr, t.compute(field(t.held(t.value(instr.X)), instr.X.Type(), instr.Field)))
	case *ssa.IndexAddr:
		if element, ok := t.locations[instr.X]; ok && appendedAlone(instr.X) {
			t.locations[instr] = element
			break
		}
		whole := t.base(instr.X)
		t.locate(instr, location{t.element(instr, whole.expr, instr.X, instr.Index), whole.site})
	case *ssa.Index:
		t.define(instr, t.compute(t.element(instr, t.held(t.value(instr.X)), instr.X, instr.Index)))
	case *ssa.UnOp:
		if instr.Op != token.MUL {
			return false
		}
		if t.onlyRangedOver(instr) {
			break
		}
		l := t.location(instr.X)
		t.define(instr, t.computeAt(l.expr, l.site))
	case *ssa.Store:
		if l := t.location(instr.Addr); l.expr != nil {
			t.emit(assign(l.expr, t.cast(t.value(instr.Val), l.expr.typ))).site = l.site
		}
	default:
		return false
	}
	return true
}

// onlyRangedOver reports whether a load is the array of a loop that takes only its indices, which Go does not read.
func (t *translator) onlyRangedOver(load *ssa.UnOp) (ranged bool) {
	if _, called := load.X.(*ssa.Call); called {
		return false
	}
	if _, isArray := load.Type().Underlying().(*types.Array); !isArray || len(*load.Referrers()) > 0 || t.ssa.Syntax() == nil {
		return false
	}
	ast.Inspect(t.ssa.Syntax(), func(n ast.Node) bool {
		if loop, ok := n.(*ast.RangeStmt); ok && loop.X.Pos() <= load.Pos() && load.Pos() < loop.X.End() {
			ranged = true
		}
		return !ranged
	})
	return ranged
}

func pointee(v ssa.Value) types.Type { return v.Type().Underlying().(*types.Pointer).Elem() }

func (t *translator) allocate(alloc *ssa.Alloc) {
	switch {
	case t.values[alloc] != nil: // a result that host.Guard owns
	case alloc.Comment == "makeslice": // go/ssa slices a new array where the capacity is constant
	case appendedAlone(alloc):
		t.locations[alloc] = location{expr: t.newVariable(t.erase(pointee(alloc)).Elem())}
	case isList(alloc):
		array := t.erase(pointee(alloc))
		typ := reflect.SliceOf(array.Elem())
		t.values[alloc] = t.compute(newExpr(isCall, typ, "make("+t.typeName(typ)+", %s)", integer(array.Len())))
	case alloc.Heap:
		typ := t.erase(alloc.Type())
		t.define(alloc, t.compute(newExpr(isCall, typ, "new("+t.typeName(typ.Elem())+")")))
	default:
		local := t.newVariable(t.erase(pointee(alloc)))
		local.variable.fixed = true
		t.locations[alloc] = location{expr: local}
		if t.block.index > 0 {
			t.emit(assign(local, t.zero(local.typ)))
		}
	}
}

// isList reports whether v is the array of a slice literal or an argument list, which is held as its slice.
func isList(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	return ok && (alloc.Comment == "slicelit" || alloc.Comment == "varargs")
}

// appendedAlone reports whether v is the argument list of an append of one element that yaegi cannot take for a list.
func appendedAlone(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	if !ok || alloc.Comment != "varargs" {
		return false
	}
	array := pointee(alloc).(*types.Array)
	switch array.Elem().Underlying().(type) {
	case *types.Slice, *types.Array, *types.Pointer:
		return false
	}
	return array.Len() == 1 && slices.ContainsFunc(*alloc.Referrers(), func(use ssa.Instruction) bool {
		list, ok := use.(*ssa.Slice)
		return ok && len(*list.Referrers()) == 1 && callsBuiltin((*list.Referrers())[0], "append")
	})
}

// location returns what a pointer points to.
func (t *translator) location(pointer ssa.Value) location {
	if l, ok := t.locations[pointer]; ok {
		return l
	}
	l := t.base(pointer)
	return location{newExpr(isLocation, l.expr.typ.Elem(), "*%s", l.expr), l.site}
}

// base returns what to select or index for a part of what a pointer or slice leads to.
func (t *translator) base(v ssa.Value) location {
	if l, ok := t.locations[v]; ok {
		return l
	}
	switch v := v.(type) {
	case *ssa.Global: // yaegi follows an exported pointer afresh each time, but a copy of it has its first value
		if pointsToArray(t.erase(v.Type())) {
			return location{expr: t.held(t.value(v))}
		}
		return location{expr: t.exportOnce(v, v.Name(), t.holder(v).Elem)}
	case *ssa.Alloc, *ssa.FreeVar, *ssa.FieldAddr, *ssa.IndexAddr:
		if _, free := v.(*ssa.FreeVar); !free || t.ssa.Parent() != nil {
			return location{expr: t.value(v)}
		}
	}
	e := t.held(t.value(v))
	if e.typ.Kind() != reflect.Pointer {
		return location{expr: e}
	}
	site := t.site(true)
	if site == 0 {
		t.failIf(operation(boolType, e, token.EQL, t.zero(e.typ)), t.raise(string(host.ErrNil)))
	}
	return location{e, site}
}

// locate records the location of an address, and computes the address too unless it is only ever followed.
func (t *translator) locate(v ssa.Value, l location) {
	escapes := func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.UnOp, *ssa.FieldAddr, *ssa.IndexAddr:
			return false
		case *ssa.Store:
			return use.Val == v
		}
		return true
	}
	if uses := *v.Referrers(); l.expr == nil || len(uses) > 0 && !slices.ContainsFunc(uses, escapes) {
		t.locations[v] = l
	} else if parts := l.expr.operands; len(parts) == 2 && pointsToArray(parts[0].typ) { // yaegi refuses &p[i]
		length, size := integer(parts[0].typ.Elem().Len()), integer(int(l.expr.typ.Size()))
		t.define(v, t.do(t.helper("Element", host.Element, returning(reflect.PointerTo(l.expr.typ)), parts[0], length, size, parts[1]))...)
	} else {
		t.define(v, t.computeAt(address(l.expr), l.site))
	}
}

// field selects from a struct or through a pointer to one. It returns nil for a blank field or a part of one.
func field(base *expr, structure types.Type, i int) *expr {
	name := structure.Underlying().(*types.Struct).Field(i).Name()
	if base == nil || name == "_" {
		return nil
	}
	selected, _ := indirect(base.typ).FieldByName(rtype.FieldName(name))
	return newExpr(isLocation, selected.Type, "%s."+selected.Name, base)
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// element indexes a string, slice, array or pointer to one, after the checks that give Go's message.
func (t *translator) element(at ssa.Instruction, base *expr, sequence, index ssa.Value) *expr {
	if base == nil {
		return nil
	}
	if pointsToArray(base.typ) {
		base = t.held(base)
	}
	i, typ := t.asInt(index), indirect(base.typ)
	length, elem := newExpr(isOperation, intType, "len(%s)", base), bytesType.Elem()
	if typ.Kind() == reflect.Array {
		length = integer(typ.Len())
	}
	if typ.Kind() != reflect.String {
		elem = typ.Elem()
	}
	low, high := isNonNegative(index, true), isBelowLength(index, sequence, at.Block())
	if !low || !high {
		if !low || typ.Kind() == reflect.Array {
			i = t.held(i)
		}
		outside := operation(boolType, i, token.GEQ, length)
		if !low {
			outside = operation(boolType, operation(boolType, i, token.LSS, integer(0)), token.LOR, outside)
		}
		t.failIf(outside, t.helper("CheckIndex", host.CheckIndex, nil, i, length))
	}
	return newExpr(isLocation, elem, "%s[%s]", base, i)
}
