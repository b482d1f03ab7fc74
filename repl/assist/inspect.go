package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

// Inspect documents the name at the cursor, or else the call around it.
// A medium one line high gets only that call's signature, with the current parameter marked.
func (a *Assistant) Inspect(code string, at int, medium display.Medium) (display.Data, bool) {
	c := locate(code, at)
	if medium.Height != 1 && c.within == token.IDENT && c.start < c.end {
		if s, ok := a.check(c, code[c.start:c.end]); ok {
			var expr ast.Expr = s.name
			if s.operand() != nil {
				expr = s.parent().(ast.Expr)
			}
			if obj := s.subject(expr); obj != nil {
				return a.page(s, expr, obj, medium).render(), true
			}
		}
	}
	s, call, argument := a.enclosingCall(c)
	if call == nil {
		return display.Data{}, false
	}
	callee := s.meaning(call.Fun)
	if medium.Height != 1 {
		if callee == nil {
			return display.Data{}, false
		}
		return a.page(s, call.Fun, callee, medium).render(), true
	}
	name := "func"
	if callee != nil {
		name = qualified(callee)
	}
	if _, builtin := callee.(*types.Builtin); builtin {
		return display.MakeData(display.MIMETypeText, builtinShape(name).line(name, argument, medium)), true
	}
	return display.MakeData(display.MIMETypeText, shapeOf(s.signature(call)).line(name, argument, medium)), true
}

// subject is meaning, but also knows a package that is yet to be imported.
func (s site) subject(expr ast.Expr) types.Object {
	obj := s.meaning(expr)
	if name, ok := expr.(*ast.Ident); ok && obj == nil {
		if paths := packagesCalled(name.Name); len(paths) > 0 {
			return types.NewPkgName(token.NoPos, s.Package, name.Name, types.NewPackage(paths[0], name.Name))
		}
	}
	return obj
}

// enclosingCall returns the innermost call of a known function that is open at the cursor,
// and the index of the argument there.
func (a *Assistant) enclosingCall(c cursor) (site, *ast.CallExpr, int) {
	// The argument itself may be beyond mending, so the code is cut where it starts.
	for i := len(c.Open) - 1; i >= max(len(c.Open)-maxCallDepth, 0); i-- {
		bracket := c.Open[i]
		if bracket.Kind == token.LBRACE && strings.HasPrefix(strings.TrimLeft(c.code[bracket.End:c.at], " "), "\n") {
			break // a block or a long literal: the call is out of mind
		}
		if bracket.Kind != token.LPAREN {
			continue
		}
		s, _ := a.check(locate(c.code[:bracket.End], bracket.End), placeholder)
		if call, ok := s.parent().(*ast.CallExpr); ok {
			if _, builtin := s.meaning(call.Fun).(*types.Builtin); builtin || s.signature(call) != nil {
				return s, call, bracket.Commas
			}
		}
	}
	return site{}, nil, 0
}

// maxCallDepth bounds the brackets tried for each keystroke.
const maxCallDepth = 8
