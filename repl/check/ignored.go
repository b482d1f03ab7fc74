package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// reportIgnored passes each error that the cell's own statements drop to a function, with its place, so that a failed
// Save is not lost above the last line of a cell. It returns the variable for that function, or nil if none is needed.
func (u *Unit) reportIgnored() (report *types.Var) {
	text, errorType := types.Typ[types.String], types.Universe.Lookup("error").Type()
	ast.Inspect(u.Body, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ExprStmt); ok && statement.X != u.final {
			if call, ok := statement.X.(*ast.CallExpr); ok && types.Identical(u.Info.TypeOf(call), errorType) {
				parameters := types.NewTuple(types.NewParam(token.NoPos, nil, "", text), types.NewParam(token.NoPos, nil, "", errorType))
				report = u.newVariable(token.NoPos, hidden+"ignored", types.NewSignatureType(nil, nil, nil, parameters, nil, false))
				place := &ast.BasicLit{Kind: token.STRING}
				statement.X = &ast.CallExpr{Fun: u.reference(report), Lparen: call.Lparen, Args: []ast.Expr{place, call}}
				u.Info.Types[place] = types.TypeAndValue{Type: text, Value: constant.MakeString(u.scope.Place(call.Pos()).String())}
				u.Info.Types[statement.X] = types.TypeAndValue{Type: types.NewTuple()}
			}
		}
		_, isFunction := node.(*ast.FuncLit)
		return !isFunction
	})
	return report
}
