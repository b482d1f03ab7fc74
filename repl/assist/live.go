package assist

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/repl"
)

func (a *Assistant) recordFields(s site, record ast.Expr) []repl.Candidate {
	x := a.likeness(s, record)
	if x == nil {
		return nil
	}
	var candidates []repl.Candidate
	for _, name := range x.Fields() {
		candidates = append(candidates, repl.Candidate{Text: name, Kind: "field", Signature: fieldSummary(x.Field(name))})
	}
	return candidates
}

func fieldSummary(field *ragged.Tensor) string {
	if names := field.Fields(); len(names) > 0 {
		return "{" + strings.Join(names, ", ") + "}"
	}
	return field.DType().String()
}

// likeness returns a live tensor with the fields that expr would have, or nil. It runs no op: one that
// takes a record keeps its fields, so its first tensor operand stands for its result.
func (a *Assistant) likeness(s site, expr ast.Expr) *ragged.Tensor {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if value := s.definition(expr); value != nil {
			if x := a.likeness(s, value); x != nil {
				return x
			}
		}
	case *ast.CallExpr:
		callee := s.meaning(expr.Fun)
		if callee == nil {
			return nil
		}
		if method, ok := expr.Fun.(*ast.SelectorExpr); ok && isTensor(s.typeOf(method.X)) {
			x := a.likeness(s, method.X)
			if x == nil || callee.Name() != "Field" {
				return x
			}
			if name := s.constant(expr.Args, constant.String); name != nil && slices.Contains(x.Fields(), constant.StringVal(name)) {
				return x.Field(constant.StringVal(name))
			}
		} else if i := slices.IndexFunc(expr.Args, func(arg ast.Expr) bool { return isTensor(s.typeOf(arg)) }); i >= 0 && packagePath(callee) == modulePath+"/ops" {
			return a.likeness(s, expr.Args[i])
		}
		return nil
	}
	return liveTensor(a.read(s, expr))
}

func liveTensor(value reflect.Value) *ragged.Tensor {
	if value.IsValid() && value.Type() == reflect.TypeFor[*ragged.Tensor]() {
		return (*ragged.Tensor)(value.UnsafePointer()) // unlike Interface, this reads an unexported field too
	}
	return nil
}

// definition returns the expression that an earlier statement of this cell defines a name as, or nil.
func (s site) definition(name *ast.Ident) (value ast.Expr) {
	obj := s.meaning(name)
	for node := range s.nodes() {
		if assign, ok := node.(*ast.AssignStmt); ok && assign.End() < name.Pos() {
			for i, target := range assign.Lhs {
				if target, ok := target.(*ast.Ident); ok && target.Name == name.Name && s.Info.ObjectOf(target) == obj {
					value = assign.Rhs[min(i, len(assign.Rhs)-1)]
				}
			}
		}
	}
	return value
}

// read follows a live variable through fields and constant indices. It leaves maps alone,
// as reading one while a goroutine writes it would end the process.
func (a *Assistant) read(s site, expr ast.Expr) reflect.Value {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if v, ok := s.meaning(expr).(*types.Var); ok && v.Kind() != types.ParamVar && !v.IsField() {
			value, _ := a.engine.Value(expr.Name)
			return reflect.ValueOf(value)
		}
	case *ast.SelectorExpr:
		if holder := reflect.Indirect(a.read(s, expr.X)); holder.Kind() == reflect.Struct {
			if field, ok := holder.Type().FieldByName(expr.Sel.Name); ok {
				value, _ := holder.FieldByIndexErr(field.Index) // a nil embedded pointer gives no value
				return value
			}
		}
	case *ast.IndexExpr:
		holder, index := a.read(s, expr.X), s.constant([]ast.Expr{expr.Index}, constant.Int)
		if index != nil && (holder.Kind() == reflect.Slice || holder.Kind() == reflect.Array) {
			if i, exact := constant.Uint64Val(index); exact && i < uint64(holder.Len()) {
				return holder.Index(int(i))
			}
		}
	}
	return reflect.Value{}
}

// constant returns the value of the only expression given if it is a constant of a kind, and otherwise nil.
func (s site) constant(exprs []ast.Expr, kind constant.Kind) constant.Value {
	if len(exprs) == 1 {
		if value := s.Info.Types[exprs[0]].Value; value != nil && value.Kind() == kind {
			return value
		}
	}
	return nil
}
