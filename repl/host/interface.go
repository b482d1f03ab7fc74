package host

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/repl/reify"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// Box returns the conversion of a variable's value to an interface.
func Box(from, to *reify.Handle) func(unsafe.Pointer) rtype.Words {
	return func(p unsafe.Pointer) rtype.Words {
		t := from.Type()
		w, ok := rtype.InterfaceOf(to.Type()).Hold(t, rtype.Pack(t, p))
		if !ok {
			panic(missingMethod(t, to.Type()))
		}
		return w
	}
}

// Convert returns the conversion between two interface types. When checked it is an assertion, which a nil fails.
// It reports failure by its result, unless must is set.
func Convert(from, to *reify.Handle, checked, must bool) func(rtype.Words) (rtype.Words, bool) {
	return func(w rtype.Words) (rtype.Words, bool) {
		t := rtype.InterfaceOf(from.Type()).Dynamic(w)
		if t == nil {
			if checked && must {
				panic(Error("interface conversion: interface is nil, not " + to.Type().String()))
			}
			return rtype.Words{}, false
		}
		converted, ok := rtype.InterfaceOf(to.Type()).Hold(from.Latest(t), w.Data)
		if !ok && must {
			panic(missingMethod(t, to.Type()))
		}
		return converted, ok
	}
}

// Unbox returns the assertion of a concrete type, which stores the value in a variable.
// It reports failure by its result, unless must is set.
func Unbox(from, to *reify.Handle, must bool) func(rtype.Words, unsafe.Pointer) bool {
	return func(w rtype.Words, p unsafe.Pointer) bool {
		have, want := rtype.InterfaceOf(from.Type()).Dynamic(w), to.Type()
		if have == want || have != nil && from.Latest(have) == want {
			rtype.Unpack(want, w.Data, p)
			return true
		}
		if !must {
			return false
		}
		found, note := "nil", ""
		if have != nil {
			found = have.String()
		}
		if found == want.String() {
			note = " (types from different scopes)"
		}
		panic(Error(fmt.Sprintf("interface conversion: %s is %s, not %s%s", from.Type(), found, want, note)))
	}
}

// Method returns an interface's i-th method and the receiver to pass it.
func Method(w rtype.Words, i int) (method, receiver unsafe.Pointer) {
	if w.Type == nil {
		panic(ErrNil)
	}
	return w.Method(i), w.Data
}

func missingMethod(t, iface reflect.Type) Error {
	name := ""
	for want := range iface.Methods() {
		if _, ok := t.MethodByName(want.Name); !ok || name == "" {
			if name = want.Name; !ok {
				break
			}
		}
	}
	return Error(fmt.Sprintf("interface conversion: %s is not %s: missing method %s", t, iface, name))
}
