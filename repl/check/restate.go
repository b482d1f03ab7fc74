package check

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/typekey"
)

// affected returns the earlier declarations that must be checked again with the cell.
func (u *Unit) affected() map[*Decl]bool {
	s, restated := u.scope, map[*Decl]bool{}
	redeclared := map[string]bool{}
	for _, d := range u.own {
		redeclared[d.name] = true
	}
	var restate func(*Decl)
	follow := func(name string) {
		for user := range s.users[name] {
			restate(user)
		}
	}
	restate = func(decl *Decl) {
		if decl == nil || restated[decl] || redeclared[decl.name] || u.imports[decl.name] != nil || u.dropped[decl] != "" {
			return
		}
		if receiver, _, isMethod := strings.Cut(decl.name, "."); isMethod {
			if u.shadowed[receiver] || u.Program && redeclared[receiver] {
				u.dropped[decl] = receiver + " was declared anew"
				return
			}
			defer restate(s.live[receiver]) // a method is declared in its type's package
		}
		if restated[decl] = true; spreads(decl.Object) {
			follow(decl.name)
		}
	}
	for _, d := range u.own {
		if receiver, _, isMethod := strings.Cut(d.name, "."); isMethod {
			if decl := s.live[receiver]; decl != nil && decl.syntax != nil && spreads(decl.Object) {
				restate(decl)
			}
		} else if decl := s.live[d.name]; decl != nil && spreads(decl.Object) {
			follow(d.name)
		}
	}
	for name := range u.changed {
		follow(name)
	}
	return restated
}

// spreads reports whether checking an object again gives its users something new to refer to or to instantiate.
func spreads(obj types.Object) bool {
	_, isType := obj.(*types.TypeName)
	_, isFunc := obj.(*types.Func)
	return isType || isFunc && isGeneric(obj)
}

// restate returns the syntax of the restated declarations, and lists all the unit's names.
func (u *Unit) restate() (decls []ast.Decl) {
	u.names = slices.Clip(u.own)
	for _, decl := range slices.SortedFunc(maps.Keys(u.restated), func(a, b *Decl) int { return a.ID - b.ID }) {
		syntax, ident := decl.syntax, ast.NewIdent(decl.name)
		switch stored := syntax.(type) {
		case nil:
			spec := &ast.ValueSpec{Names: []*ast.Ident{ident}, Type: u.typeExpr(decl.Object.Type())}
			syntax = &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}
		case *ast.FuncDecl:
			if ident = stored.Name; u.stubbed[decl] != "" {
				syntax = withoutBody(stored)
				u.origin.stubs[syntax] = u.stubbed[decl]
			}
		case *ast.GenDecl:
			ident = u.scope.split([]ast.Decl{stored}, nil)[0].ident
		}
		decls, u.names = append(decls, syntax), append(u.names, declared{decl.name, ident, decl.syntax, decl.home})
	}
	return decls
}

// blameRestated stubs or drops the restated declarations that hold errors, and reports whether there were any.
func (u *Unit) blameRestated(problems []types.Error) (found bool) {
	for _, problem := range problems {
		for decl := range u.restated {
			if decl.syntax == nil || !contains(span(decl.syntax), problem.Pos) {
				continue
			}
			found = true
			cause, _, _ := strings.Cut(problem.Msg, "\n")
			reason := fmt.Sprintf("%s is out of date (%s: %s); fix it and run %s again", decl.name, u.scope.Place(problem.Pos), cause, decl.home.Cell.Name)
			receiver, _, isMethod := strings.Cut(decl.name, ".")
			if fn, ok := decl.syntax.(*ast.FuncDecl); ok && contains(fn.Body, problem.Pos) && (!isMethod || !u.changed[receiver]) {
				if u.stubbed[decl] == "" {
					u.stubbed[decl] = reason
				}
			} else if u.dropped[decl] == "" {
				u.dropped[decl], u.changed[decl.name] = reason, true
			}
		}
	}
	return found
}

// objects yields each top-level name that the unit defines, with its object.
func (u *Unit) objects(yield func(declared, types.Object) bool) {
	for _, d := range u.names {
		if obj := u.Info.Defs[d.ident]; obj != nil && !yield(d, obj) {
			return
		}
	}
	for name, obj := range u.imports {
		if !yield(declared{name: name}, obj) {
			return
		}
	}
	for _, twin := range u.twins {
		if !yield(declared{name: twin.Name()}, twin) {
			return
		}
	}
}

// findChanges adds to u.changed, and reports whether a type is among the additions, which changes how variables
// are restated.
func (u *Unit) findChanges() (typeChanged bool) {
	for grew := true; grew; {
		grew = false
		for d, obj := range u.objects {
			if old := u.scope.live[d.name]; !u.changed[d.name] && (old == nil || u.meaning(old.Object) != u.meaning(obj)) {
				u.changed[d.name], grew = true, true
				if old != nil && spreads(old.Object) {
					typeChanged = true
				}
			}
		}
	}
	return typeChanged
}

// meaning spells what earlier code may have relied on in an object.
func (u *Unit) meaning(obj types.Object) string {
	key := func(t types.Type) string { return typekey.Of(t, u.identity) }
	if name, ok := obj.(*types.PkgName); ok {
		return name.Imported().Path()
	}
	if OriginOf(obj.Pkg()) == nil { // from a dot import
		return obj.Pkg().Path()
	}
	text := fmt.Sprintf("%T", obj)
	if generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		for parameter := range generic.TypeParams().TypeParams() {
			text += key(parameter.Constraint())
		}
	}
	switch obj := obj.(type) {
	case *types.Const:
		if obj.Val().Kind() != constant.Unknown {
			text += obj.Val().ExactString()
		}
	case *types.TypeName:
		if !obj.IsAlias() {
			return text + "defined" + key(obj.Type().Underlying())
		}
	case *types.Func:
		if receiver := obj.Signature().Recv(); receiver != nil {
			text += key(receiver.Type())
		}
	}
	return text + key(obj.Type())
}

// identity names a defined type so that the unit's own has the name of the one that it carries on.
func (u *Unit) identity(named *types.Named) string {
	obj := named.Obj()
	decl := DeclOf(obj)
	if obj.Parent() == u.Package.Scope() && !u.changed[obj.Name()] {
		decl = u.scope.live[obj.Name()]
	}
	if decl != nil {
		return strconv.Itoa(decl.ID)
	}
	return fmt.Sprintf("%p", obj)
}
