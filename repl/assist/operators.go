package assist

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// operatorHint helps with the operators that array libraries overload and Go does not,
// where the error at the site is about one that was applied to a tensor.
func (s site) operatorHint() (hint string) {
	pos, text := s.Pos(s.offset), types.ExprString
	blamed := func(x ast.Expr) bool { return x.Pos() == pos && isTensor(s.typeOf(x)) }
	for node := range s.nodes() { // outermost first, so the innermost wins
		switch node := node.(type) {
		case *ast.IndexExpr:
			if blamed(node.X) {
				hint = fmt.Sprintf("did you mean "+s.indexing(node.Index)+"?", text(node.X), text(node.Index))
			}
		case *ast.SliceExpr:
			if blamed(node.X) {
				start, end := "0", text(node.X)+".Len()"
				if node.Low != nil {
					start = text(node.Low)
				}
				if node.High != nil {
					end = text(node.High)
				}
				hint = fmt.Sprintf("did you mean ops.Slice(%s, ops.Whole, %s, %s)?", text(node.X), start, end)
			}
		case *ast.BinaryExpr:
			here := node.X.Pos() == pos || node.OpPos == pos || node.Y.Pos() == pos
			if op := opFor(node.Op); op != "" && here && (isTensor(s.typeOf(node.X)) || isTensor(s.typeOf(node.Y))) {
				hint = fmt.Sprintf("did you mean ops.%s(%s, %s)?", op, text(node.X), text(node.Y))
			}
		case *ast.CallExpr:
			instead := map[string]string{"len": "%s.Len()", "max": "ops.Max(%s, ops.Whole)", "min": "ops.Min(%s, ops.Whole)"}[text(node.Fun)]
			if len(node.Args) == 1 && blamed(node.Args[0]) && instead != "" {
				hint = didYouMean("", fmt.Sprintf(instead, text(node.Args[0])))
			}
		case *ast.RangeStmt:
			if blamed(node.X) {
				hint = fmt.Sprintf("use for i := range %s.Len(), with %[1]s.At(i)", text(node.X))
			}
		}
	}
	return hint
}

// indexing returns the format of the call that does what an index would.
func (s site) indexing(index ast.Expr) string {
	_, computed := index.(*ast.BinaryExpr)
	switch t := s.typeOf(index); {
	case t == nil && computed:
		return "ops.Filter(%s, %s)"
	case t != nil && types.AssignableTo(t, types.Typ[types.String]):
		return "%s.Field(%s)"
	case t != nil && types.AssignableTo(t, types.Typ[types.Int]):
		return "%s.At(%s)"
	}
	return "ops.Gather(%s, %s)"
}

func opFor(operator token.Token) string {
	return map[token.Token]string{
		token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Div", token.REM: "Mod",
		token.EQL: "Equal", token.NEQ: "NotEqual",
		token.LSS: "Less", token.LEQ: "LessEqual", token.GTR: "Greater", token.GEQ: "GreaterEqual",
		token.AND: "And", token.LAND: "And", token.OR: "Or", token.LOR: "Or",
	}[operator]
}
