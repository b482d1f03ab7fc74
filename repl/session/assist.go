package session

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/magic"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// IsComplete implements [repl.Session].
func (s *Session) IsComplete(code string) repl.Readiness { return magic.Readiness(code) }

// Complete implements [repl.Session].
func (s *Session) Complete(code string, cursor int) repl.Completions {
	cursor = min(max(cursor, 0), len(code))
	part, goCode := s.locate(code, cursor)
	completions, done := part.Complete(cursor - part.Offset)
	if !done {
		return s.assistant.Complete(goCode, cursor)
	}
	completions.Start += part.Offset
	completions.End += part.Offset
	return completions
}

// Inspect implements [repl.Session].
func (s *Session) Inspect(code string, cursor int, medium display.Medium) (display.Data, bool) {
	cursor = min(max(cursor, 0), len(code))
	part, goCode := s.locate(code, cursor)
	if part.Name != "" && medium.Height != 1 && !part.InGo(cursor-part.Offset) {
		return magic.Doc(part.Name)
	}
	return s.assistant.Inspect(goCode, cursor, medium)
}

// Hints returns advice on the wrong name at an offset of some Go.
func (s *Session) Hints(code string, offset int) []string { return s.assistant.Hints(code, offset) }

// locate returns the command at the cursor, if there is one, and the code with all but its Go blanked out.
func (s *Session) locate(code string, cursor int) (at magic.Part, goCode string) {
	blanked := []byte(code)
	for _, part := range s.split(code) {
		if part.Sigil == "" {
			continue
		}
		if part.Offset <= cursor && cursor <= part.Offset+len(part.Text) {
			at = part
		}
		copy(blanked[part.Offset:], part.Go())
	}
	return at, string(blanked)
}

func (s *Session) split(code string) []magic.Part { return magic.Split(code, s.endsInNegation) }

// endsInNegation tells "!done" from "!ls": the first is Go, if done is a boolean.
func (s *Session) endsInNegation(code string) bool {
	cell := s.engine.Analyze(code)
	if len(cell.Statements) == 0 {
		return false
	}
	final, ok := cell.Statements[len(cell.Statements)-1].(*ast.AssignStmt)
	if !ok {
		return false
	}
	lastLine := strings.LastIndexByte(strings.TrimRight(code, "\r\n"), '\n')
	for node := range ast.Preorder(final.Rhs[0]) {
		if not, ok := node.(*ast.UnaryExpr); ok && not.Op == token.NOT && cell.Offset(not.OpPos) > lastLine {
			basic, ok := cmp.Or(cell.Info.TypeOf(not.X), types.Type(types.Typ[types.Invalid])).Underlying().(*types.Basic)
			return ok && basic.Info()&types.IsBoolean != 0
		}
	}
	return false
}
