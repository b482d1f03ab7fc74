package check

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/repl"
)

// replacement is what a unit will do to one name.
type replacement struct {
	name       string
	old, new   *Decl // the same if the declaration carries on
	definition definition
}

// Declare gives each of the unit's objects its Decl, so that it can be compiled. The scope is unchanged until Commit.
func (u *Unit) Declare() {
	s := u.scope
	s.serial = u.origin.Serial
	var objects []types.Object
	for d, obj := range u.objects {
		r := replacement{d.name, s.live[d.name], s.live[d.name], definition{Object: obj, syntax: d.syntax, home: d.home}}
		restatedVariable := d.ident != nil && u.restated[r.old] && d.syntax == nil
		if u.changed[d.name] && !restatedVariable {
			s.lastID++
			r.new = &Decl{ID: s.lastID, name: d.name, outdated: new(atomic.Pointer[string]), definition: r.definition}
		} else if obj.Pkg() == u.variables && !u.restated[r.old] {
			r.definition.Object = r.old.Object // so that the cells that set a variable leave nothing behind
		}
		if OriginOf(obj.Pkg()) == u.origin {
			u.origin.decls[obj] = r.new
		}
		u.replaced, objects = append(u.replaced, r), append(objects, obj)
	}
	for local, twin := range u.twins {
		u.origin.decls[local] = u.origin.decls[twin]
	}
	for i, obj := range objects {
		r := &u.replaced[i]
		if r.definition.uses = u.usesOf(r.definition, obj); u.stubbed[r.old] != "" {
			r.definition.uses = r.old.uses
		}
	}
	if u.declaresGenerics() {
		u.origin.Files, u.origin.Info = u.Files, u.Info
	}
}

// usesOf returns the names whose redefinition would affect a declaration.
func (u *Unit) usesOf(def definition, obj types.Object) []string {
	if OriginOf(obj.Pkg()) == nil {
		return nil
	}
	names := map[string]bool{}
	add := func(obj types.Object) {
		if decl := DeclOf(obj); decl != nil {
			names[decl.name] = true
		}
	}
	addWithTypes := func(obj types.Object) {
		add(obj)
		eachNamed(obj.Type(), func(named *types.Named) { add(named.Obj()) })
	}
	if def.syntax == nil {
		eachNamed(obj.Type(), func(named *types.Named) { add(named.Obj()) })
	} else {
		eachUse(def.syntax, u.Info, addWithTypes)
	}
	return slices.Collect(maps.Keys(names))
}

// Commit makes the unit's declarations the live ones, and reports whether any earlier code is now out of date.
func (u *Unit) Commit() (outdated bool) {
	s := u.scope
	retire := func(decl *Decl, reason string) {
		// The methods of a replaced type go on serving the values that have it.
		if receiver, _, isMethod := strings.Cut(decl.name, "."); !isMethod || !u.changed[receiver] {
			decl.outdated.Store(&reason)
			outdated = true
		}
	}
	for decl, reason := range u.dropped {
		retire(decl, decl.name+" no longer compiles")
		s.bind(decl.name, nil, definition{})
		s.dropped[decl.name] = reason
	}
	for _, r := range u.replaced {
		if r.old != nil && r.old != r.new {
			retire(r.old, fmt.Sprintf("%s was redefined in %s", r.name, u.Cell.Name))
			if _, isType := r.old.Object.(*types.TypeName); isType {
				s.retyped[r.name] = u.Cell.Name
			}
		}
		s.bind(r.name, r.new, r.definition)
	}
	return outdated
}

// Defined returns the declarations that the unit defines, with their objects in it.
func (u *Unit) Defined() map[types.Object]*Decl { return u.origin.decls }

// Retired returns the declarations that the unit replaced.
func (u *Unit) Retired() (retired []*Decl) {
	for _, r := range u.replaced {
		if r.old != nil && r.old != u.scope.live[r.name] {
			retired = append(retired, r.old)
		}
	}
	return retired
}

// Withdraw takes back the new variables that a committed unit stopped before declaring, so that their names mean what
// they did. It returns the unit that restates their users, or nil if there are no such variables.
func (u *Unit) Withdraw(unreached []*Decl) *Unit {
	if len(unreached) == 0 {
		return nil
	}
	s := u.scope
	undo := s.newUnit(repl.Cell{Name: u.Cell.Name})
	for _, r := range u.replaced {
		if !slices.Contains(unreached, r.new) {
			continue
		}
		reason := fmt.Sprintf("%s stopped before it declared %s", u.Cell.Name, r.name)
		r.new.outdated.Store(&reason)
		undo.changed[r.name] = true
		if r.old == nil {
			s.bind(r.name, nil, definition{})
			s.dropped[r.name] = reason
		} else {
			r.old.outdated.Store(nil)
			s.bind(r.name, r.old, r.old.definition)
		}
	}
	undo.settle()
	return undo
}
