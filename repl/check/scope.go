// Package check decides what a cell means, given the cells before it.
//
// Each cell is checked as a package of its own, into which go the earlier objects that it mentions, so the cost does
// not grow with the history and a refused cell leaves nothing to undo. Earlier declarations that the cell affects are
// restated: checked again from their syntax in the same package. That is how a type gains a method, and how a
// function follows a redefinition or is found to be out of date.
//
// It is not for other programs to import: its names may change in any release.
package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/repl/source"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// Decl is one meaning of a top-level name. It outlives the redefinitions that compiled code can follow: a variable's
// with the same type, a function's with the same signature, a type's with the same structure.
type Decl struct {
	ID       int
	name     string                  // "T.M" for a method
	outdated *atomic.Pointer[string] // why; apart from the rest, which old code that asks must not keep alive
	definition
}

// IsVariable reports whether a cell declared this as a variable.
func (d *Decl) IsVariable() bool {
	_, ok := d.Object.(*types.Var)
	return ok && OriginOf(d.Object.Pkg()) != nil
}

// definition is a declaration as it was last checked.
type definition struct {
	Object types.Object
	syntax ast.Decl // nil for a variable or an import
	home   *source.Syntax
	uses   []string
}

// Scope holds the live declarations.
type Scope struct {
	Fset        *token.FileSet
	predeclared *types.Package
	live        map[string]*Decl
	users       map[string]map[*Decl]bool
	generic     map[*Decl]bool
	dropped     map[string]string // why a name no longer stands for anything
	retyped     map[string]string // the cell that last changed a type
	cells       map[*token.File]*source.Syntax
	holds       map[*source.Syntax]int
	serial      int
	lastID      int
}

// preimported returns the path of a package that needs no import, or "".
func preimported(name string) string {
	switch name {
	case "fmt", "math":
		return name
	case "ragged", "ops", "visual", "devices", "tensorio":
		return symbols.Module + name
	case "display":
		return symbols.Module + "visual/display"
	case "mat":
		return "gonum.org/v1/gonum/mat"
	}
	return ""
}

var preimportedNames = [...]string{"fmt", "math", "ragged", "ops", "visual", "devices", "tensorio", "display", "mat"}

// Import returns a package by its path, or by its name if it is pre-imported.
func Import(path string) (*types.Package, error) {
	if full := preimported(path); full != "" {
		path = full
	}
	return symbols.Import(path)
}

// NewScope returns a scope that holds only the members of predeclared.
func NewScope(predeclared *types.Package) *Scope {
	return &Scope{
		Fset: token.NewFileSet(), predeclared: predeclared,
		live: map[string]*Decl{}, users: map[string]map[*Decl]bool{}, generic: map[*Decl]bool{},
		dropped: map[string]string{}, retyped: map[string]string{}, cells: map[*token.File]*source.Syntax{},
		holds: map[*source.Syntax]int{},
	}
}

// Lookup returns the live declaration of a name, or nil.
func (s *Scope) Lookup(name string) *Decl { return s.live[name] }

// Variables returns the live variables, sorted by name.
func (s *Scope) Variables() (variables []*Decl) {
	for _, name := range slices.Sorted(maps.Keys(s.live)) {
		if s.live[name].IsVariable() {
			variables = append(variables, s.live[name])
		}
	}
	return variables
}

// Objects yields what the next cell can name, nearest first. A pre-imported package is not loaded for this.
func (s *Scope) Objects() iter.Seq[types.Object] {
	return func(yield func(types.Object) bool) {
		for name, decl := range s.live {
			if token.IsIdentifier(name) && !yield(decl.Object) {
				return
			}
		}
		for _, name := range preimportedNames {
			if !yield(types.NewPkgName(token.NoPos, nil, name, types.NewPackage(preimported(name), name))) {
				return
			}
		}
		for _, scope := range []*types.Scope{s.predeclared.Scope(), types.Universe} {
			for _, name := range scope.Names() {
				if !yield(scope.Lookup(name)) {
					return
				}
			}
		}
	}
}

// Generics returns the packages that declare the live generic functions and types.
func (s *Scope) Generics() (packages []*types.Package) {
	for decl := range s.generic {
		packages = append(packages, decl.Object.Pkg())
	}
	return packages
}

// Place returns the place of a position, whose Cell is nil if it is in none.
func (s *Scope) Place(pos token.Pos) source.Place {
	if cell := s.cells[s.Fset.File(pos)]; cell != nil {
		place, _ := cell.Place(pos)
		return place
	}
	return source.Place{}
}

// bind makes a declaration the live one of its name, or with a nil decl leaves the name free.
func (s *Scope) bind(name string, decl *Decl, def definition) {
	if def.syntax != nil {
		s.hold(def.home, +1)
	}
	if old := s.live[name]; old != nil {
		if old.syntax != nil {
			s.hold(old.home, -1)
		}
		for _, used := range old.uses {
			delete(s.users[used], old)
		}
		delete(s.generic, old)
		delete(s.live, name)
	}
	if decl == nil {
		return
	}
	s.live[name], decl.definition = decl, def
	delete(s.dropped, name)
	for _, used := range def.uses {
		if s.users[used] == nil {
			s.users[used] = map[*Decl]bool{}
		}
		s.users[used][decl] = true
	}
	if def.syntax != nil && isGeneric(def.Object) {
		s.generic[decl] = true
	}
}

// hold counts what needs a cell's positions, and frees them when nothing does.
func (s *Scope) hold(cell *source.Syntax, change int) {
	if s.holds[cell] += change; s.holds[cell] > 0 {
		return
	}
	delete(s.holds, cell)
	for _, file := range cell.Files() {
		delete(s.cells, file)
		s.Fset.RemoveFile(file)
	}
}

func isGeneric(obj types.Object) bool {
	t, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList })
	return ok && t.TypeParams().Len() > 0
}
