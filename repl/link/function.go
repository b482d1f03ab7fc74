package link

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/check"
	"github.com/tensorrepl/tensorrepl/repl/generic"
	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/lower"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// keyedSlot is the slot of a function that later cells may call, and the serial of what it was compiled from.
type keyedSlot struct {
	slot      *rtype.Slot
	serial    int
	signature reflect.Type // of the function in the slot, if that is interpreted
}

// Slot implements lower.Linker. It has the function compiled, unless the slot holds this version or a later one.
func (l *Linker) Slot(fn *ssa.Function) *rtype.Slot {
	b := l.build
	if slot := b.slots[fn]; slot != nil {
		return slot
	}
	key, serial := l.key(fn)
	known := cmp.Or(b.functions[key], l.functions[key])
	slot := cmp.Or(known.slot, new(rtype.Slot))
	b.slots[fn] = slot
	if known.slot != nil && serial <= known.serial {
		return slot
	}
	if key != "" {
		b.functions[key] = keyedSlot{slot: slot, serial: serial}
		l.note(fn)
	}
	if code := l.compiled(fn); code.IsValid() {
		slot.Set(code)
	} else if fn.Blocks != nil {
		b.queue, b.waiting[slot] = append(b.queue, fn), fn
	} else if known.slot == nil {
		panic(fmt.Errorf("the generic function %s is not supported", fn.Object().(*types.Func).Origin().FullName()))
	}
	return slot
}

// key names a function across cells, or is empty if only one cell's code can call it.
func (l *Linker) key(fn *ssa.Function) (key string, serial int) {
	obj, _ := fn.Object().(*types.Func)
	if obj == nil || strings.HasSuffix(fn.Name(), "$bound") || strings.HasSuffix(fn.Name(), "$thunk") {
		return "", 0
	}
	parts := fn.TypeArgs()
	switch origin, decl := check.OriginOf(obj.Pkg()), check.DeclOf(obj); {
	case fn.Signature.Recv() != nil:
		key, parts = obj.Id(), []types.Type{fn.Signature.Recv().Type(), fn.Signature}
	case decl != nil:
		key = strconv.Itoa(decl.ID)
	case origin == nil:
		key = obj.FullName()
	default:
		return "", 0
	}
	if origin := check.OriginOf(obj.Pkg()); origin != nil {
		serial = origin.Serial
	}
	for _, part := range parts {
		text, checked := l.types.Key(part)
		key, serial = key+" "+text, max(serial, checked)
	}
	return key, serial
}

// compiled returns the function in the binary that fn stands for, if there is one.
func (l *Linker) compiled(fn *ssa.Function) reflect.Value {
	obj, _ := fn.Object().(*types.Func)
	if obj == nil || check.OriginOf(obj.Pkg()) != nil || fn.Blocks != nil && fn.Syntax() == nil {
		return reflect.Value{}
	}
	name := obj.Origin().FullName()
	if arguments := fn.TypeArgs(); len(arguments) > 0 {
		if last := arguments[len(arguments)-1]; name != "iter.Pull" || !types.Identical(last, types.NewStruct(nil, nil)) {
			return reflect.ValueOf(generic.Compiled(name, l.types.Erased(last)))
		}
	}
	if override := l.runtime.Override(name); override != nil {
		return reflect.ValueOf(override)
	}
	if receiver := fn.Signature.Recv(); receiver != nil && !obj.Exported() {
		// Reflect cannot reach it. Most only seal an interface, and a type that embeds theirs needs just the name.
		return reflect.ValueOf(func() { panic(host.Error("calling the private method " + name + " is not supported")) })
	} else if receiver != nil {
		method, _ := l.types.Real(receiver.Type()).MethodByName(obj.Name())
		return host.Bounded(name, method.Func)
	}
	if obj.Pkg().Path() == PredeclaredPath {
		return reflect.ValueOf(l.predeclared[obj.Name()])
	}
	return host.Bounded(name, symbols.Value(obj))
}

// PredeclaredPath is the path of the package that holds the predeclared functions.
const PredeclaredPath = "tensorrepl"

// Code implements lower.Linker. It lowers a function that is waiting for that, but not one that is being lowered.
func (l *Linker) Code(fn *ssa.Function) *lower.Code {
	b, slot := l.build, l.Slot(fn)
	if waiting := b.waiting[slot]; waiting != nil {
		delete(b.waiting, slot)
		b.lowered[slot] = nil
		l.count++
		record := &host.Function{Runtime: l.runtime, Name: displayName(waiting), Outdated: l.outdated(waiting)}
		request := lower.Request{Name: "F" + strconv.Itoa(l.count), Record: record, RunsOnce: record.Name == ""}
		b.lowered[slot] = lower.Function(waiting, l, request)
	}
	if code, ok := b.lowered[slot]; ok {
		return code
	}
	return l.lowered[slot]
}

func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

func (l *Linker) outdated(fn *ssa.Function) func() string {
	outer, pkg := outermost(fn), l.build.unit.Package
	if outer.Object() != nil {
		pkg = outer.Object().Pkg()
	}
	origin, info := check.OriginOf(pkg), l.build.unit.Info
	if origin == nil || fn.Syntax() == nil || fn.Name() == check.MainName {
		return nil
	}
	if pkg != l.build.unit.Package {
		info = origin.Info
	}
	return origin.Outdated(fn.Syntax(), info, outer.Signature.Recv() != nil, l.Place(fn.Pos()).Cell)
}

// displayName names a function in a call stack. A cell's own statements have no name.
func displayName(fn *ssa.Function) string {
	switch receiver := fn.Signature.Recv(); {
	case fn.Synthetic == "range-over-func yield":
		return "loop body"
	case fn.Parent() != nil:
		return "func literal"
	case fn.Object() == nil || fn.Name() == check.MainName:
		return ""
	case receiver != nil:
		name := types.TypeString(receiver.Type(), func(*types.Package) string { return "" })
		return strings.TrimPrefix(name, "*") + "." + fn.Object().Name()
	}
	return fn.Object().Name()
}
