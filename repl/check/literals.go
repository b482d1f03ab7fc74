package check

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// The checker lets private fields cross between packages of one path, except in a struct literal without keys.
// So where it refuses such a literal, the cell is checked again with the keys written in for the while.

// noteUnkeyed records the literals that were refused for that reason alone, and reports whether any is new.
func (u *Unit) noteUnkeyed(problems []types.Error) (found bool) {
	if !slices.ContainsFunc(problems, isPrivateFieldError) {
		return false
	}
	for expr, value := range u.Info.Types {
		literal, ok := expr.(*ast.CompositeLit)
		if !ok || u.unkeyed[literal] != nil || slices.ContainsFunc(literal.Elts, isKeyed) {
			continue
		}
		typ := value.Type.Underlying()
		if pointer, ok := typ.(*types.Pointer); ok {
			typ = pointer.Elem().Underlying()
		}
		if fields, ok := typ.(*types.Struct); ok && fields.NumFields() == len(literal.Elts) && fields.NumFields() > 0 && OriginOf(fields.Field(0).Pkg()) != nil {
			u.unkeyed[literal], found = fields, true
		}
	}
	return found
}

// withoutMiscounted drops the complaints about private fields where a literal's real fault is its number of values.
func withoutMiscounted(problems []types.Error) []types.Error {
	if slices.ContainsFunc(problems, func(e types.Error) bool { return strings.Contains(e.Msg, " values in struct literal") }) {
		return slices.DeleteFunc(problems, isPrivateFieldError)
	}
	return problems
}

func isPrivateFieldError(problem types.Error) bool {
	return strings.HasPrefix(problem.Msg, "implicit assignment to unexported field")
}

func isKeyed(element ast.Expr) bool {
	_, keyed := element.(*ast.KeyValueExpr)
	return keyed
}

// addKeys writes the keys into the noted literals, and returns the function that takes them out.
func (u *Unit) addKeys() (remove func()) {
	original := map[*ast.CompositeLit][]ast.Expr{}
	for literal, fields := range u.unkeyed {
		original[literal], literal.Elts = literal.Elts, nil
		for i, value := range original[literal] {
			key := &ast.Ident{Name: fields.Field(i).Name(), NamePos: value.Pos()}
			literal.Elts = append(literal.Elts, &ast.KeyValueExpr{Key: key, Value: value})
		}
	}
	return func() {
		for literal, elements := range original {
			literal.Elts = elements
		}
	}
}
