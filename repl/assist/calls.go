package assist

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"
)

// callHint helps where the error at the site is about a call's arguments or results, or a tensor that is a condition.
func (s site) callHint() (hint string) {
	pos := s.Pos(s.offset)
	for node := range s.nodes() { // outermost first, so the innermost wins
		switch node := node.(type) {
		case *ast.CallExpr:
			hint = cmp.Or(s.argumentHint(node), hint)
		case *ast.IfStmt:
			if node.Cond.Pos() == pos {
				hint = s.conversionHint(node.Cond, types.Typ[types.Bool])
			}
		case *ast.AssignStmt:
			if call, ok := node.Rhs[0].(*ast.CallExpr); ok && call.Pos() == pos && len(node.Lhs) == 1 {
				hint = s.mustHint(call, node)
			}
		}
	}
	return hint
}

// mustHint offers the twin of a function that returns no error, if it has one.
func (s site) mustHint(call *ast.CallExpr, assign *ast.AssignStmt) string {
	callee := s.meaning(call.Fun)
	if callee == nil {
		return ""
	}
	must := named(exports(packagePath(callee)), "Must"+callee.Name())
	if must == nil {
		return ""
	}
	return fmt.Sprintf("use %s, or take the error too: %s, err %s …", qualified(must), types.ExprString(assign.Lhs[0]), assign.Tok)
}

func (s site) argumentHint(call *ast.CallExpr) string {
	pos, callee := s.Pos(s.offset), s.meaning(call.Fun)
	if typeName, ok := callee.(*types.TypeName); ok && len(call.Args) == 1 && call.Args[0].Pos() == pos {
		return s.conversionHint(call.Args[0], typeName.Type())
	}
	signature := s.signature(call)
	if signature == nil {
		return ""
	}
	parameters := signature.Params()
	if call.Rparen == pos && len(call.Args) < parameters.Len() {
		return missingHint(callee, signature, len(call.Args))
	}
	for i, argument := range call.Args {
		if argument.Pos() != pos || parameters.Len() == 0 {
			continue
		}
		if last := parameters.Len() - 1; signature.Variadic() && i >= last {
			return s.conversionHint(argument, parameters.At(last).Type().(*types.Slice).Elem())
		} else if i <= last {
			return s.conversionHint(argument, parameters.At(i).Type())
		}
	}
	return ""
}

// missingHint names the parameters of one of our functions, of which the checker gives only the types.
func missingHint(callee types.Object, signature *types.Signature, given int) string {
	if callee == nil || !strings.HasPrefix(packagePath(callee), modulePath) {
		return ""
	}
	hint := "the call is " + qualified(callee) + "(" + strings.Join(shapeOf(signature).parameters, ", ") + ")"
	if signature.Params().At(given).Name() == "level" {
		hint += "\na level is 0 for each outermost sequence, -1 for each innermost one, or ops.Whole for all the items"
	}
	return hint
}

// conversionHint says how to turn a tensor into the Go value that is wanted, or a Go value into a tensor or a dtype.
func (s site) conversionHint(value ast.Expr, want types.Type) string {
	have, text := s.typeOf(value), types.ExprString(value)
	if isDType(want) {
		if unquoted, err := strconv.Unquote(text); err == nil {
			text = unquoted
		}
		text = cmp.Or(map[string]string{"int": "int64", "float": "float64"}[text], text)
		return didYouMean("ragged.", nearest(text, namesOf(exports(modulePath+"/ragged")), 0)...)
	}
	if have == nil || s.Info.TypeOf(value) == types.Typ[types.Invalid] {
		return ""
	}
	if _, isSlice := have.Underlying().(*types.Slice); isSlice && isTensor(want) {
		return didYouMean("", "ragged.Of("+text+")")
	}
	if method := map[string]string{"int": "Int", "float64": "Float", "bool": "Bool"}[want.String()]; method != "" && isTensor(have) {
		return fmt.Sprintf("if it is a scalar, use %s.%s()", text, method)
	}
	return ""
}

func isDType(t types.Type) bool {
	name := namedType(t)
	return name != nil && name.Name() == "DType" && strings.HasPrefix(packagePath(name), modulePath)
}
