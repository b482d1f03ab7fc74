package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/tensorrepl/tensorrepl/repl/typekey"
)

// typeExpr writes a variable's type so that it refers to the unit's version of each type that is carried on.
// Any other part is named by a hidden alias, since a cell may be unable to write it.
func (u *Unit) typeExpr(t types.Type) ast.Expr {
	if !u.affects(t) {
		return u.hiddenAlias(t)
	}
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return &ast.StarExpr{X: u.typeExpr(t.Elem())}
	case *types.Slice:
		return &ast.ArrayType{Elt: u.typeExpr(t.Elem())}
	case *types.Array:
		return &ast.ArrayType{Len: integer(int(t.Len())), Elt: u.typeExpr(t.Elem())}
	case *types.Map:
		return &ast.MapType{Key: u.typeExpr(t.Key()), Value: u.typeExpr(t.Elem())}
	case *types.Chan:
		directions := [...]ast.ChanDir{types.SendRecv: ast.SEND | ast.RECV, types.SendOnly: ast.SEND, types.RecvOnly: ast.RECV}
		return &ast.ChanType{Dir: directions[t.Dir()], Value: u.typeExpr(t.Elem())}
	case *types.Signature:
		return u.funcExpr(t)
	case *types.Struct:
		fields := &ast.FieldList{}
		for i := range t.NumFields() {
			if field := t.Field(i); field.Embedded() && !u.affects(field.Type()) {
				return u.hiddenAlias(t) // the field would take its alias's name
			}
			fields.List = append(fields.List, u.structField(t.Field(i), t.Tag(i)))
		}
		return &ast.StructType{Fields: fields}
	case *types.Interface:
		methods := &ast.FieldList{}
		for method := range t.Methods() {
			methods.List = append(methods.List, &ast.Field{Names: []*ast.Ident{ast.NewIdent(method.Name())}, Type: u.funcExpr(method.Signature())})
		}
		return &ast.InterfaceType{Methods: methods}
	}
	return u.namedExpr(types.Unalias(t).(*types.Named))
}

func (u *Unit) namedExpr(t *types.Named) ast.Expr {
	var name ast.Expr = ast.NewIdent(t.Obj().Name())
	if !u.carriesOn(t) {
		name = u.hiddenAlias(t.Origin())
	}
	if t.TypeArgs().Len() == 0 {
		return name
	}
	instance := &ast.IndexListExpr{X: name}
	for argument := range t.TypeArgs().Types() {
		instance.Indices = append(instance.Indices, u.typeExpr(argument))
	}
	return instance
}

func (u *Unit) funcExpr(t *types.Signature) ast.Expr {
	fn := &ast.FuncType{Params: u.fieldList(t.Params()), Results: u.fieldList(t.Results())}
	if last := t.Params().Len() - 1; t.Variadic() {
		fn.Params.List[last].Type = &ast.Ellipsis{Elt: u.typeExpr(t.Params().At(last).Type().(*types.Slice).Elem())}
	}
	return fn
}

func (u *Unit) fieldList(tuple *types.Tuple) *ast.FieldList {
	list := &ast.FieldList{}
	for v := range tuple.Variables() {
		list.List = append(list.List, &ast.Field{Type: u.typeExpr(v.Type())})
	}
	return list
}

func (u *Unit) structField(v *types.Var, tag string) *ast.Field {
	field := &ast.Field{Type: u.typeExpr(v.Type()), Tag: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(tag)}}
	if !v.Embedded() {
		field.Names = []*ast.Ident{ast.NewIdent(v.Name())}
	}
	return field
}

func (u *Unit) hiddenAlias(t types.Type) ast.Expr {
	name := hidden + strconv.Itoa(u.Package.Scope().Len())
	u.Package.Scope().Insert(types.NewTypeName(token.NoPos, u.variables, name, t))
	return ast.NewIdent(name)
}

func (u *Unit) affects(t types.Type) (affected bool) {
	eachNamed(t, func(named *types.Named) { affected = affected || u.carriesOn(named) })
	return affected
}

// carriesOn reports whether the unit declares or restates a type with the structure that it had.
func (u *Unit) carriesOn(named *types.Named) bool {
	decl := DeclOf(named.Obj())
	if decl == nil || decl != u.scope.live[decl.name] || u.changed[decl.name] {
		return false
	}
	for _, d := range u.own {
		if d.name == decl.name {
			return true
		}
	}
	return u.restated[decl]
}

func eachNamed(t types.Type, visit func(*types.Named)) {
	typekey.Of(t, func(named *types.Named) string {
		visit(named)
		return ""
	})
}
