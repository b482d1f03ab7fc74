package link

import (
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/tensorrepl/tensorrepl/repl/check"
	"github.com/tensorrepl/tensorrepl/repl/lower"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// retire lets go of the code of a declaration that has been replaced by one that earlier code cannot follow.
func (l *Linker) retire(decl *check.Decl) {
	if decl.IsVariable() {
		return
	}
	id := strconv.Itoa(decl.ID)
	mentions := func(key string) bool { return strings.Contains(key, "#"+id+";") || strings.Contains(key, "#"+id+"[") }
	for key, function := range l.functions {
		code := l.lowered[function.slot]
		if strings.HasPrefix(key+" ", id+" ") { // whoever still calls it holds its slot
			if code != nil {
				code.Withdraw() // invalidate will no longer find it
			}
			delete(l.functions, key)
			delete(l.lowered, function.slot)
		} else if code != nil && mentions(key) {
			park(function.slot, function.signature, code)
		}
	}
}

// park frees a function's interpreter until it is next called. Nothing tells when the last value of a replaced type
// has gone, so its methods stay for ever, and the interpreter is most of their size.
func park(slot *rtype.Slot, signature reflect.Type, code *lower.Code) {
	wake := sync.OnceValue(func() reflect.Value {
		fn, _ := interpret(code) // it did so before
		return fn
	})
	slot.Set(reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value { return wake().Call(in) }))
}
