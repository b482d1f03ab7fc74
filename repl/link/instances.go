package link

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/check"
)

// instances remembers the type arguments that each generic function and type has been compiled with. When one is
// declared again those are compiled again, for the closures that call them and the values in interfaces.
type instances map[*check.Decl]map[string][]types.Type

// note records the instance that fn is, or is a method of.
func (l *Linker) note(fn *ssa.Function) {
	obj, arguments := fn.Object(), fn.TypeArgs()
	if receiver := fn.Signature.Recv(); receiver != nil {
		typ := types.Unalias(receiver.Type())
		if pointer, ok := typ.(*types.Pointer); ok {
			typ = types.Unalias(pointer.Elem())
		}
		if named, ok := typ.(*types.Named); ok {
			obj = named.Obj()
		}
	}
	decl := check.DeclOf(obj)
	if decl == nil || len(arguments) == 0 {
		return
	}
	if l.instances[decl] == nil {
		l.instances[decl] = map[string][]types.Type{}
	}
	l.instances[decl][l.argumentsKey(arguments)] = arguments
}

func (l *Linker) argumentsKey(arguments []types.Type) (key string) {
	for _, argument := range arguments {
		text, _ := l.types.Key(argument)
		key += text
	}
	return key
}

// renewInstances has the unit mention each remembered instance of the generics that it declares.
func (l *Linker) renewInstances(unit *check.Unit) {
	for obj, decl := range unit.Defined() {
		for _, arguments := range l.instances[decl] {
			unit.Instantiate(obj, arguments)
		}
	}
}
