package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/tensorrepl/tensorrepl/repl/source"
)

// declared is one top-level name in the syntax being checked.
type declared struct {
	name   string
	ident  *ast.Ident
	syntax ast.Decl       // declares this name alone; nil for a variable
	home   *source.Syntax // the cell that holds syntax
}

// split lists the names that declarations declare.
func (s *Scope) split(decls []ast.Decl, home *source.Syntax) (names []declared) {
	add := func(name string, ident *ast.Ident, syntax ast.Decl) {
		if ident.Name != "_" && name != "init" {
			names = append(names, declared{name, ident, syntax, home})
		}
	}
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil && len(decl.Recv.List) > 0 {
				add(s.receiverName(decl.Recv.List[0].Type)+"."+decl.Name.Name, decl.Name, decl)
			} else {
				add(decl.Name.Name, decl.Name, decl)
			}
		case *ast.GenDecl:
			var given *ast.ValueSpec // the last with values, which later constants repeat
			for line, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(spec.Name.Name, spec.Name, &ast.GenDecl{Tok: token.TYPE, Specs: []ast.Spec{spec}})
				case *ast.ValueSpec:
					if len(spec.Values) > 0 {
						given = spec
					}
					for i, name := range spec.Names {
						if decl.Tok == token.VAR {
							add(name.Name, name, nil)
						} else if given != nil && i < len(given.Values) {
							add(name.Name, name, loneConstant(name, given.Type, given.Values[i], line))
						}
					}
				}
			}
		}
	}
	return names
}

// loneConstant declares one constant of a group, after as many blank ones as keep its iota.
func loneConstant(name *ast.Ident, typ, value ast.Expr, line int) ast.Decl {
	usesIota := false
	eachIdent(value, func(id *ast.Ident) { usesIota = usesIota || id.Name == "iota" })
	if !usesIota {
		line = 0
	}
	filler := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent("_")}, Values: []ast.Expr{integer(0)}}
	own := &ast.ValueSpec{Names: []*ast.Ident{name}, Type: typ, Values: []ast.Expr{value}}
	return &ast.GenDecl{Tok: token.CONST, Specs: append(slices.Repeat([]ast.Spec{filler}, line), own)}
}

// receiverName returns the name of the type that a method is declared on, through an earlier cell's alias.
func (s *Scope) receiverName(receiver ast.Expr) (name string) {
	eachIdent(receiver, func(id *ast.Ident) {
		if name == "" {
			name = id.Name
		}
	})
	if decl := s.live[name]; decl != nil {
		if alias, ok := decl.Object.Type().(*types.Alias); ok {
			if named, ok := types.Unalias(alias).(*types.Named); ok && DeclOf(named.Obj()) != nil {
				return named.Obj().Name()
			}
		}
	}
	return name
}

// newVariables returns the identifiers that a statement declares as variables, or may where it is a := of several.
func newVariables(statement ast.Stmt) (idents []*ast.Ident) {
	switch statement := statement.(type) {
	case *ast.LabeledStmt:
		return newVariables(statement.Stmt)
	case *ast.AssignStmt:
		for _, left := range statement.Lhs {
			if id, ok := left.(*ast.Ident); ok && statement.Tok == token.DEFINE {
				idents = append(idents, id)
			}
		}
	case *ast.DeclStmt:
		if group := statement.Decl.(*ast.GenDecl); group.Tok == token.VAR {
			for _, spec := range group.Specs {
				idents = append(idents, spec.(*ast.ValueSpec).Names...)
			}
		}
	}
	return slices.DeleteFunc(idents, func(id *ast.Ident) bool { return id.Name == "_" })
}

// span returns the part of a stored declaration that the user wrote.
func span(syntax ast.Decl) ast.Node {
	if group, ok := syntax.(*ast.GenDecl); ok {
		return group.Specs[len(group.Specs)-1]
	}
	return syntax
}

func contains(node ast.Node, pos token.Pos) bool {
	if spec, ok := node.(*ast.ValueSpec); ok { // a constant may repeat a type and value from an earlier line
		return contains(spec.Names[0], pos) || contains(spec.Values[0], pos) || spec.Type != nil && contains(spec.Type, pos)
	}
	return node.Pos() <= pos && pos <= node.End()
}
