package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/source"
)

// Unit is a checked cell, with the earlier declarations that it restates.
type Unit struct {
	*source.Syntax
	Package *types.Package
	Info    *types.Info
	Files   []*ast.File
	Errors  []*source.Error // in the cell, in order

	scope     *Scope
	origin    *Origin
	own       []declared
	imports   map[string]types.Object
	main      *ast.FuncDecl   // the cell's statements
	final     ast.Expr        // the last of them, if it is an expression
	shadowed  map[string]bool // the names of the variables that they declare
	variables *types.Package  // top-level twins of those variables
	twins     map[types.Object]*types.Var

	// What checking has found so far. The sets only grow.
	changed  map[string]bool  // names that now mean something that earlier code cannot follow
	stubbed  map[*Decl]string // functions whose bodies no longer check
	dropped  map[*Decl]string // declarations that no longer check at all
	restated map[*Decl]bool

	unkeyed  map[*ast.CompositeLit]*types.Struct
	early    map[string]types.Type // the variables that constants and types mention
	names    []declared            // own and restated
	replaced []replacement
}

// Check checks a cell and changes nothing. Release the unit when it has run or been refused.
func (s *Scope) Check(cell repl.Cell) *Unit {
	u := s.newUnit(cell)
	if len(u.Errors) == 0 {
		u.settle()
	}
	return u
}

// Analyze checks as much as it can of code that may not parse. The unit needs no Release, and cannot be committed.
func (s *Scope) Analyze(code string) *Unit {
	u := s.newUnit(repl.Cell{Code: code, Name: "cell"})
	defer s.hold(u.Syntax, -1)
	u.restated = u.affected()
	u.checkOnce()
	return u
}

func (s *Scope) newUnit(cell repl.Cell) *Unit {
	syntax, err := source.Parse(s.Fset, cell)
	for _, file := range syntax.Files() {
		s.cells[file] = syntax
	}
	s.hold(syntax, +1)
	u := &Unit{
		Syntax: syntax, scope: s, own: s.split(syntax.Decls, syntax), shadowed: map[string]bool{},
		changed: map[string]bool{}, stubbed: map[*Decl]string{}, dropped: map[*Decl]string{},
		unkeyed: map[*ast.CompositeLit]*types.Struct{}, early: map[string]types.Type{},
	}
	if err != nil {
		u.Errors = append(u.Errors, err)
	}
	u.resolveImports()

	list := u.Body.List
	for _, statement := range list {
		for _, id := range newVariables(statement) {
			u.shadowed[id.Name] = true
		}
	}
	if len(list) > 0 {
		if last, ok := list[len(list)-1].(*ast.ExprStmt); ok {
			u.final = last.X
			if _, isCall := ast.Unparen(last.X).(*ast.CallExpr); !isCall {
				blank := &ast.Ident{Name: "_", NamePos: last.Pos()}
				list[len(list)-1] = &ast.AssignStmt{Lhs: []ast.Expr{blank}, Tok: token.ASSIGN, TokPos: last.Pos(), Rhs: []ast.Expr{last.X}}
			}
		}
	}
	return u
}

// resolveImports finds the objects that the cell's imports name.
func (u *Unit) resolveImports() {
	u.imports = map[string]types.Object{}
	for _, spec := range u.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		pkg, err := Import(path)
		switch {
		case err != nil:
			u.refuse(spec.Path.Pos(), importRefusal(path, err))
		case spec.Name == nil:
			u.imports[pkg.Name()] = types.NewPkgName(spec.Pos(), nil, pkg.Name(), pkg)
		case spec.Name.Name == ".":
			for _, name := range pkg.Scope().Names() {
				if token.IsExported(name) {
					u.imports[name] = pkg.Scope().Lookup(name)
				}
			}
		case spec.Name.Name != "_":
			u.imports[spec.Name.Name] = types.NewPkgName(spec.Pos(), nil, spec.Name.Name, pkg)
		}
	}
}

func importRefusal(path string, err error) string {
	if path == "unsafe" || path == "C" {
		return "package " + path + " is not supported"
	}
	return err.Error()
}

func (u *Unit) refuse(pos token.Pos, message string) {
	u.Errors = append(u.Errors, &source.Error{Place: u.scope.Place(pos), Message: message})
}

// settle checks the cell until nothing more is found to change or to break.
func (u *Unit) settle() {
	for u.restated = u.affected(); ; {
		problems := u.checkOnce()
		again := u.findChanges()
		if affected := u.affected(); again || !maps.Equal(affected, u.restated) {
			u.restated = affected
			continue
		}
		if !u.blameRestated(problems) {
			u.report(append(problems, u.instantiationCycle()...))
			return
		}
		u.restated = u.affected()
	}
}

func (u *Unit) report(problems []types.Error) {
	slices.SortStableFunc(problems, func(a, b types.Error) int {
		return u.scope.Place(a.Pos).Offset - u.scope.Place(b.Pos).Offset
	})
	for _, problem := range problems {
		u.refuse(problem.Pos, problem.Msg+u.explain(problem.Msg))
	}
	for _, d := range u.own {
		if u.shadowed[d.name] {
			u.refuse(d.ident.Pos(), d.name+" redeclared in this block")
		}
	}
}

// explain returns what the history adds to an error's message.
func (u *Unit) explain(message string) string {
	name, undefined := strings.CutPrefix(message, "undefined: ")
	if _, rest, ok := strings.Cut(message, " undefined (type "); ok {
		words := strings.Fields(strings.TrimRight(rest, ")"))
		typeName, _, _ := strings.Cut(strings.TrimLeft(words[0], "*"), "[")
		name, undefined = typeName+"."+words[len(words)-1], true
	}
	if reason := u.scope.dropped[name]; undefined && reason != "" {
		return "\n" + reason
	}
	seen := map[string]bool{}
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return !token.IsIdentifier("_" + string(r)) }) {
		if cell := u.scope.retyped[word]; cell != "" && seen[word] && strings.Contains(message, "cannot use") {
			return "\n" + word + " was redefined in " + cell + ", and values made before that keep the old type"
		}
		seen[word] = true
	}
	return ""
}

// Release frees the cell's positions, unless a live declaration needs them. It also empties the files' scopes, through
// which each cell would keep the earlier ones that it mentions alive, and they theirs.
func (u *Unit) Release() {
	u.scope.hold(u.Syntax, -1)
	for _, file := range u.Files {
		if scope := u.Info.Scopes[file]; scope != nil {
			*scope = types.Scope{}
		}
	}
}

// Visible returns the objects that are in scope at a byte offset of the cell, nearest first.
func (u *Unit) Visible(offset int) (objects []types.Object) {
	pos, seen := u.Pos(offset), map[string]bool{}
	add := func(obj types.Object) {
		if token.IsIdentifier(obj.Name()) && !seen[obj.Name()] {
			seen[obj.Name()], objects = true, append(objects, obj)
		}
	}
	innermost := u.Package.Scope()
	for node, scope := range u.Info.Scopes {
		if _, isFile := node.(*ast.File); !isFile && scope.Contains(pos) && (!innermost.Contains(pos) || encloses(innermost, scope)) {
			innermost = scope
		}
	}
	for scope := innermost; scope != types.Universe; scope = scope.Parent() {
		for _, name := range scope.Names() {
			if _, obj := innermost.LookupParent(name, pos); obj != nil && (obj.Parent() == scope || scope.Lookup(name) == obj) {
				add(obj)
			}
		}
	}
	for _, obj := range u.imports {
		add(obj)
	}
	for obj := range u.scope.Objects() {
		add(obj)
	}
	return objects
}

func encloses(outer, inner *types.Scope) bool {
	return inner != nil && (inner == outer || encloses(outer, inner.Parent()))
}
