package check

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A cell's variables are declared in turn, as in a function, and are given to function bodies afterwards. Go allows two
// more uses that a cell may make: among top-level variables in any order, and in a constant such as len(array).

// allowForward finds such uses among the errors, and reports whether the cell should be checked again with them allowed.
func (u *Unit) allowForward(problems []types.Error) (again bool) {
	for _, problem := range problems {
		name, undefined := strings.CutPrefix(problem.Msg, "undefined: ")
		switch twin := u.variables.Scope().Lookup(name); {
		case !undefined || twin == nil || u.early[name] != nil:
		case contains(u.Body, problem.Pos):
			if u.hoistVariables() {
				return true
			}
		case !u.mentionsOwnType(twin.Type()):
			u.early[name], again = twin.Type(), true
		}
	}
	return again
}

// hoistVariables makes the cell's statements top-level declarations, if all of them are var declarations.
func (u *Unit) hoistVariables() bool {
	var decls []ast.Decl
	for _, statement := range u.Body.List {
		declaration, ok := statement.(*ast.DeclStmt)
		if !ok {
			return false
		}
		decls = append(decls, declaration.Decl)
	}
	u.Decls, u.Body.List = append(slices.Clip(u.Decls), decls...), nil
	u.own = u.scope.split(u.Decls, u.Syntax)
	clear(u.shadowed)
	return true
}

// mentionsOwnType reports whether t holds a type that checking again would replace.
func (u *Unit) mentionsOwnType(t types.Type) (found bool) {
	eachNamed(t, func(named *types.Named) { found = found || named.Obj().Pkg() == u.Package })
	return found
}
