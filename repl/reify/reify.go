// Package reify turns the checker's types into run-time types.
//
// The runtime remembers which interfaces a type satisfies, so a type cannot gain a method. When a later cell changes
// a method set, the type and those that mention it are built again with the same layout, as a new revision. Code
// reaches types through a Handle, which follows revisions, and Migrate moves the values that interfaces hold.
//
// It is not for other programs to import: its names may change in any release.
package reify

import (
	"fmt"
	"go/types"
	"maps"
	"reflect"
	"strconv"
	"sync/atomic"
	"weak"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
	"github.com/tensorrepl/tensorrepl/repl/typekey"
)

// Declarations tells Types what only the owner of the cells knows.
type Declarations interface {
	// Identify numbers a top-level type of a cell, and says when it was last checked. The number lasts while the
	// structure does. Both are 0 for any other type.
	Identify(*types.TypeName) (id, serial int)
	// Method returns the slot of a method's code.
	Method(*types.Selection) *rtype.Slot
}

// Types builds and remembers run-time types. It panics with an error on a type that it cannot build.
type Types struct {
	declarations Declarations
	eraser       rtype.Eraser
	built        map[string]built
	staged       map[string]built // since the last Commit
	recent       map[types.Type]reflect.Type
	locals       map[weak.Pointer[types.TypeName]]int // weak, since a name leads to all of its cell
	unfinished   []func()
	handles      map[reflect.Type]*Handle
	watched      watched
	revisions    atomic.Pointer[map[reflect.Type]reflect.Type] // from each replaced type to its successor
}

type built struct {
	typ         reflect.Type
	serial      int
	fingerprint string
}

// New returns an empty set of types.
func New(declarations Declarations) *Types {
	t := &Types{
		declarations: declarations,
		built:        map[string]built{},
		locals:       map[weak.Pointer[types.TypeName]]int{},
		handles:      map[reflect.Type]*Handle{},
		watched:      watched{variables: map[weak.Pointer[byte]]reflect.Type{}},
	}
	t.revisions.Store(&map[reflect.Type]reflect.Type{})
	t.Abort()
	return t
}

// Abort forgets the types built since the last Commit, whose methods will never be compiled.
func (t *Types) Abort() {
	t.staged, t.recent, t.unfinished = map[string]built{}, map[types.Type]reflect.Type{}, nil
}

// Commit keeps the types built so far, and reports whether any replaces an older revision.
func (t *Types) Commit() (revised bool) {
	revisions := *t.revisions.Load()
	for key, now := range t.staged {
		if before, ok := t.built[key]; ok && before.typ != now.typ {
			if !revised {
				revisions, revised = maps.Clone(revisions), true
			}
			revisions[before.typ] = now.typ
		}
		t.built[key] = now
	}
	t.Abort()
	if revised {
		t.revisions.Store(&revisions)
		for original, handle := range t.handles {
			handle.set(t.Latest(original))
		}
	}
	return revised
}

// Real returns the run-time type that compiled code would have for typ.
func (t *Types) Real(typ types.Type) reflect.Type {
	result := t.start(typ)
	for len(t.unfinished) > 0 {
		finish := t.unfinished[0]
		t.unfinished = t.unfinished[1:]
		finish()
	}
	return result
}

// Erased returns the type that yaegi sees for typ.
func (t *Types) Erased(typ types.Type) reflect.Type { return t.eraser.Erase(t.Real(typ)) }

// Erase returns the type that yaegi sees for a run-time type.
func (t *Types) Erase(typ reflect.Type) reflect.Type { return t.eraser.Erase(typ) }

// Key returns a string that is the same for all revisions of a type, and when any part of it was last checked.
func (t *Types) Key(typ types.Type) (key string, serial int) {
	key = typekey.Of(typ, func(named *types.Named) string {
		name, checked := t.name(named.Obj())
		serial = max(serial, checked)
		return name
	})
	return key, serial
}

func (t *Types) name(obj *types.TypeName) (name string, serial int) {
	if id, serial := t.declarations.Identify(obj); id != 0 {
		return "#" + strconv.Itoa(id), serial
	}
	if !declaredHere(obj) {
		return types.Id(obj.Pkg(), "_") + obj.Name(), 0
	}
	local := weak.Make(obj)
	if t.locals[local] == 0 {
		t.locals[local] = len(t.locals) + 1
	}
	return "local" + strconv.Itoa(t.locals[local]), 0
}

// declaredHere reports whether a type is declared by interpreted code.
func declaredHere(obj *types.TypeName) bool {
	return obj.Pkg() != nil && (obj.Pkg().Path() == "main" || obj.Pkg().Scope().Lookup(obj.Name()) != obj)
}

// fingerprint spells all that a type's revision depends on: the structure and methods of each type it leads to.
func (t *Types) fingerprint(typ types.Type) string {
	seen := map[string]bool{}
	var describe func(*types.Named) string
	describe = func(named *types.Named) string {
		key, serial := t.Key(named)
		if seen[key] || serial == 0 {
			return key
		}
		seen[key] = true
		text := key + typekey.Of(named.Underlying(), describe)
		value, pointer := methodSets(named)
		for _, method := range append(value, pointer...) {
			text += fmt.Sprint(method.Obj().Id(), typekey.Of(method.Type(), describe))
		}
		return text
	}
	return typekey.Of(typ, describe)
}

// compiled returns the type that the binary has for a defined type, or nil.
func compiled(named *types.Named) reflect.Type {
	switch obj := named.Obj(); {
	case obj.Pkg() == nil:
		return reflect.TypeFor[error]()
	case obj.Pkg().Path() == "$ssa":
		return rtype.Basic(reflect.UnsafePointer)
	case declaredHere(obj) || named.TypeArgs().Len() > 0 && (named.NumMethods() > 0 || mentionsCells(named)):
		return nil
	case named.TypeArgs().Len() > 0:
		return rtype.Linked(obj.Pkg().Path(), spell(named, false))
	default:
		return symbols.Type(obj)
	}
}

func mentionsCells(typ types.Type) (found bool) {
	typekey.Of(typ, func(named *types.Named) string {
		found = found || declaredHere(named.Obj())
		return ""
	})
	return found
}
