package session

import (
	"go/ast"
	"go/token"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// Record is what cells have changed of the little that can outlive a session's process.
type Record struct {
	Reset   bool     // all names and history before these were forgotten
	Names   []string // declared
	History []string // the Go that ran to its end
	Device  string
}

// TakeRecord returns the changes since it was last called.
func (s *Session) TakeRecord() Record {
	s.turn.Lock()
	defer s.turn.Unlock()
	record := s.record
	s.record = Record{}
	record.Device = devices.Current().Name()
	return record
}

func (s *Session) remember(cell repl.Cell, failure *repl.Failure) {
	if failure == nil || failure.Kind != repl.Refused {
		s.record.Names = append(s.record.Names, declaredNames(cell.Code)...)
	}
	if failure == nil && !cell.Silent {
		s.record.History = append(s.record.History, cell.Code)
	}
}

// declaredNames lists the variables, constants, types and functions that code declares at its top level.
func declaredNames(code string) (names []string) {
	cell, err := engine.Parse(code)
	if err != nil {
		return nil
	}
	add := func(name ast.Expr) {
		if name, ok := name.(*ast.Ident); ok && name.Name != "_" {
			names = append(names, name.Name)
		}
	}
	visit := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.DeclStmt, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				add(node.Name)
			}
		case *ast.TypeSpec:
			add(node.Name)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				add(name)
			}
		case *ast.AssignStmt:
			for _, name := range node.Lhs {
				if node.Tok == token.DEFINE {
					add(name)
				}
			}
		}
		return false
	}
	for _, decl := range cell.Decls {
		ast.Inspect(decl, visit)
	}
	for _, statement := range cell.Statements {
		ast.Inspect(statement, visit)
	}
	return names
}
