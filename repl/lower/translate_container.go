package lower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/host"
)

// container translates the operations on slices, maps and channels.
func (t *translator) container(instr ssa.Instruction) bool {
	rt := t.Record.Runtime
	switch instr := instr.(type) {
	case *ssa.MakeSlice:
		t.makeSlice(instr, t.asInt(instr.Len), t.asInt(instr.Cap))
	case *ssa.Slice:
		t.slice(instr)
	case *ssa.MakeMap:
		typ := t.erase(instr.Type())
		t.define(instr, t.compute(newExpr(isCall, typ, "make("+t.typeName(typ)+")")))
	case *ssa.Lookup:
		t.lookup(instr)
	case *ssa.MapUpdate:
		entry := t.entry(instr.Map, instr.Key)
		t.emit(assign(entry, t.held(t.cast(t.value(instr.Value), entry.typ)))).site = t.site(true)
	case *ssa.Range:
		if x := t.value(instr.X); x.typ == stringType {
			t.values[instr] = t.compute(integer(0))
		} else {
			t.values[instr] = t.doSafe(t.helper("RangeMap", host.RangeMap, returning(opaqueType), x))[0]
		}
	case *ssa.Next:
		x, iterator := t.value(instr.Iter.(*ssa.Range).X), t.value(instr.Iter)
		if instr.IsString {
			results := returning(boolType, intType, reflect.TypeFor[rune]())
			t.define(instr, t.doSafe(t.helper("NextRune", host.NextRune, results, x, address(iterator)))...)
		} else {
			results := returning(boolType, x.typ.Key(), x.typ.Elem())
			t.define(instr, t.doSafe(t.helper("NextEntry", host.NextEntry(x.typ), results, iterator))...)
		}
	case *ssa.MakeChan:
		typ := t.erase(instr.Type())
		t.define(instr, t.do(t.helper("MakeChan", host.MakeChan(typ), returning(typ), t.asInt(instr.Size)))...)
	case *ssa.Send:
		channel := t.value(instr.Chan)
		t.do(t.helper("Send", rt.Send, nil, channel, t.cast(t.value(instr.X), channel.typ.Elem())))
	case *ssa.UnOp:
		channel := t.value(instr.X)
		t.define(instr, t.do(t.helper("Receive", rt.Receive, returning(channel.typ.Elem(), boolType), channel))...)
	case *ssa.Select:
		t.choose(instr)
	default:
		return false
	}
	return true
}

func (t *translator) makeSlice(v ssa.Value, length, capacity *expr) {
	typ := t.erase(v.Type())
	t.define(v, t.do(t.helper("MakeSlice", host.MakeSlice(typ), returning(typ), length, capacity))...)
}

func (t *translator) slice(instr *ssa.Slice) {
	if appendedAlone(instr.X) {
		return
	}
	typ := t.erase(instr.Type())
	var x *expr
	if _, ok := instr.X.Type().Underlying().(*types.Pointer); ok && !isList(instr.X) {
		length := integer(int(pointee(instr.X).Underlying().(*types.Array).Len()))
		if alloc, ok := instr.X.(*ssa.Alloc); ok && alloc.Comment == "makeslice" {
			t.makeSlice(instr, t.asInt(instr.High), length)
			return
		}
		x = t.do(t.helper("SliceOfArray", host.SliceOfArray, returning(typ), t.held(t.value(instr.X)), length))[0]
	} else {
		x = t.held(t.value(instr.X))
	}
	if instr.Low == nil && instr.High == nil {
		t.define(instr, x)
		return
	}
	low, high := integer(0), newExpr(isOperation, intType, "len(%s)", x)
	if instr.Low != nil {
		low = t.asInt(instr.Low)
	}
	if instr.High != nil {
		high = t.asInt(instr.High)
	}
	switch {
	case typ == stringType:
		t.define(instr, t.do(t.helper("Substring", host.Substring, returning(typ), x, low, high))...)
	case instr.Max == nil:
		t.define(instr, t.do(t.helper("Reslice", host.Reslice, returning(typ), x, integer(int(typ.Elem().Size())), low, high))...)
	default:
		size, limit := integer(int(typ.Elem().Size())), t.asInt(instr.Max)
		t.define(instr, t.do(t.helper("Reslice3", host.Reslice3, returning(typ), x, size, low, high, limit))...)
	}
}

func (t *translator) entry(table, key ssa.Value) *expr {
	m := t.held(t.value(table))
	return newExpr(isEntry, m.typ.Elem(), "%s[%s]", m, t.held(t.cast(t.value(key), m.typ.Key())))
}

func (t *translator) lookup(instr *ssa.Lookup) {
	entry, site := t.entry(instr.X, instr.Index), 0
	if kind := entry.operands[1].typ.Kind(); kind == reflect.Struct || kind == reflect.Array {
		site = t.site(true) // the key may hold an interface whose value cannot be hashed
	}
	if !instr.CommaOk {
		t.define(instr, t.computeAt(entry, site))
		return
	}
	value, ok := t.compute(t.zero(entry.typ)), t.compute(t.zero(boolType)) // yaegi leaves value alone on a miss
	t.emit(&statement{to: []*expr{value, ok}, from: entry, partial: true, site: site})
	t.define(instr, value, ok)
}

func (t *translator) choose(instr *ssa.Select) {
	var directions []reflect.SelectDir
	var arguments []*expr
	results := returning(intType, boolType)
	for _, state := range instr.States {
		channel := t.value(state.Chan)
		arguments = append(arguments, channel)
		if state.Dir == types.SendOnly {
			directions = append(directions, reflect.SelectSend)
			arguments = append(arguments, t.cast(t.value(state.Send), channel.typ.Elem()))
		} else {
			directions = append(directions, reflect.SelectRecv)
			results = append(results, channel.typ.Elem())
		}
	}
	t.define(instr, t.do(t.helper("Select", t.Record.Runtime.Select(directions, instr.Blocking), results, arguments...))...)
}
