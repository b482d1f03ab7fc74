package engine

import (
	"go/types"

	"github.com/tensorrepl/tensorrepl/repl/check"
)

// Variable is a live variable.
type Variable struct {
	Name  string
	Type  string // as a cell would write it
	Value any
}

// Variables returns the live variables, sorted by name.
func (e *Engine) Variables() (variables []Variable) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, decl := range e.scope.Variables() {
		typ := types.TypeString(decl.Object.Type(), func(pkg *types.Package) string {
			if check.OriginOf(pkg) != nil {
				return ""
			}
			return pkg.Name()
		})
		variables = append(variables, Variable{decl.Object.Name(), typ, e.linker.Variable(decl).Interface()})
	}
	return variables
}

// Value returns the value of a live variable.
func (e *Engine) Value(name string) (any, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if decl := e.scope.Lookup(name); decl != nil && decl.IsVariable() {
		return e.linker.Variable(decl).Interface(), true
	}
	return nil, false
}
