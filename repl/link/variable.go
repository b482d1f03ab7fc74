package link

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/check"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// Holder implements lower.Linker.
func (l *Linker) Holder(global *ssa.Global) reflect.Value { return l.holder(global.Object()) }

// holder returns a pointer to the address of a top-level variable, which it allocates on first use.
func (l *Linker) holder(obj types.Object) reflect.Value {
	if check.OriginOf(obj.Pkg()) == nil {
		return pointerTo(symbols.Value(obj))
	}
	typ := l.types.Real(obj.Type())
	decl := check.DeclOf(obj)
	if decl == nil {
		if !l.build.hidden[obj].IsValid() {
			l.build.hidden[obj] = pointerTo(reflect.New(typ))
		}
		return l.build.hidden[obj]
	}
	if !l.storage[decl].IsValid() {
		l.storage[decl] = pointerTo(reflect.New(typ))
	}
	return reflect.NewAt(reflect.PointerTo(typ), l.storage[decl].UnsafePointer())
}

func pointerTo(v reflect.Value) reflect.Value {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer
}

func (l *Linker) variable(obj types.Object) reflect.Value { return l.holder(obj).Elem().Elem() }

// Variable returns a live variable, until it is next declared.
func (l *Linker) Variable(decl *check.Decl) reflect.Value {
	pointer := l.storage[decl].Elem()
	return reflect.NewAt(l.types.Latest(pointer.Type().Elem()), pointer.UnsafePointer()).Elem()
}

// free lets go of a variable, unless it is live.
func (l *Linker) free(decl *check.Decl) {
	if l.scope.Lookup(decl.Object.Name()) != decl {
		delete(l.storage, decl)
		delete(l.instances, decl)
	}
}
