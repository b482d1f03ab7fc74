package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Runnable holds the variables through which a unit's statements report, once they are rewritten to run.
type Runnable struct {
	// Results receive the values of the final expression.
	Results []*types.Var
	// Progress receives how many of Fresh have been declared.
	Progress *types.Var
	Fresh    []*Decl // the variables that are new or have a new type, in order
	// Addresses are the variables that stand for where another lies. Assigning one moves that variable.
	Addresses map[*types.Var]*types.Var
	// Zeroed are the variables of a program, which start afresh.
	Zeroed []*types.Var
	// Ignored, unless nil, is to hold a func(place string, err error) for the errors that statements drop.
	Ignored *types.Var
}

// Runnable rewrites the checked statements so that they assign the top-level twins of the variables that they
// declare. It follows Declare.
func (u *Unit) Runnable() Runnable {
	r := Runnable{Progress: u.newVariable(token.NoPos, hidden+"progress", types.Typ[types.Int]), Addresses: map[*types.Var]*types.Var{}}
	r.Ignored = u.reportIgnored()
	var list []ast.Stmt
	for _, statement := range u.Body.List {
		list = append(list, u.assignments(statement, &r)...)
	}
	for id, obj := range u.Info.Uses {
		if twin := u.twins[obj]; twin != nil {
			u.Info.Uses[id] = twin
		}
	}
	var targets []ast.Expr
	for i, typ := range u.resultTypes() {
		result := u.newVariable(u.final.Pos(), hidden+strconv.Itoa(i), typ)
		if targets = append(targets, u.reference(result)); i > 0 || !u.printsAndCounts() {
			r.Results = append(r.Results, result)
		}
	}
	if len(targets) > 0 {
		list[len(list)-1] = assignment(targets, u.final)
	}
	u.main.Body.List = list
	for _, d := range u.own {
		if v, ok := u.Info.Defs[d.ident].(*types.Var); ok {
			r.Zeroed = append(r.Zeroed, v)
		}
	}
	return r
}

// assignments turns a declaration of variables into assignments, and returns any other statement as it is.
func (u *Unit) assignments(statement ast.Stmt, r *Runnable) (list []ast.Stmt) {
	if labeled, ok := statement.(*ast.LabeledStmt); ok {
		list = u.assignments(labeled.Stmt, r)
		labeled.Stmt = list[0]
		return append([]ast.Stmt{labeled}, list[1:]...)
	}
	if _, ok := statement.(*ast.DeclStmt); !ok || len(newVariables(statement)) == 0 {
		return append([]ast.Stmt{statement}, u.publish(newVariables(statement), r)...)
	}
	for _, spec := range statement.(*ast.DeclStmt).Decl.(*ast.GenDecl).Specs {
		spec := spec.(*ast.ValueSpec)
		var targets []ast.Expr
		values := slices.Clip(spec.Values)
		for _, name := range spec.Names {
			if targets = append(targets, name); len(spec.Values) == 0 {
				values = append(values, u.zero(u.Info.TypeOf(spec.Type)))
			}
		}
		list = append(append(list, assignment(targets, values...)), u.publish(spec.Names, r)...)
	}
	return list
}

// publish points the names that an assignment declares at top-level storage, and returns the statements to follow it.
// A variable that carries on moves to new storage, so that pointers to the old one keep what they had.
func (u *Unit) publish(names []*ast.Ident, r *Runnable) (list []ast.Stmt) {
	before := len(r.Fresh)
	for _, id := range names {
		twin := u.twins[u.Info.Defs[id]]
		if twin == nil {
			continue
		}
		delete(u.Info.Defs, id)
		if u.changed[id.Name] {
			u.Info.Uses[id], r.Fresh = twin, append(r.Fresh, DeclOf(twin))
			continue
		}
		storage := u.newVariable(token.NoPos, hidden+"new"+id.Name, twin.Type())
		address := u.newVariable(token.NoPos, hidden+"at"+id.Name, types.NewPointer(twin.Type()))
		u.Info.Uses[id], r.Addresses[address] = storage, twin
		list = append(list, assignment([]ast.Expr{u.reference(address)}, &ast.UnaryExpr{Op: token.AND, X: u.reference(storage)}))
	}
	if len(r.Fresh) > before {
		count := integer(len(r.Fresh))
		u.Info.Types[count] = types.TypeAndValue{Type: types.Typ[types.Int], Value: constant.MakeInt64(int64(len(r.Fresh)))}
		list = append(list, assignment([]ast.Expr{u.reference(r.Progress)}, count))
	}
	return list
}

func assignment(targets []ast.Expr, values ...ast.Expr) ast.Stmt {
	return &ast.AssignStmt{Lhs: targets, Tok: token.ASSIGN, Rhs: values}
}

func (u *Unit) reference(v *types.Var) ast.Expr {
	id := ast.NewIdent(v.Name())
	u.Info.Uses[id] = v
	return id
}

func (u *Unit) resultTypes() (list []types.Type) {
	if u.final == nil {
		return nil
	}
	tuple, ok := u.Info.TypeOf(u.final).(*types.Tuple)
	if !ok {
		return []types.Type{types.Default(u.Info.TypeOf(u.final))}
	}
	for v := range tuple.Variables() {
		list = append(list, v.Type())
	}
	return list
}

// printsAndCounts reports whether the final expression calls fmt.Println or its kin, whose count nobody wants to see.
func (u *Unit) printsAndCounts() bool {
	call, ok := ast.Unparen(u.final).(*ast.CallExpr)
	if !ok {
		return false
	}
	fn, ok := typeutil.Callee(u.Info, call).(*types.Func)
	if !ok || fn.Pkg() == nil || OriginOf(fn.Pkg()) != nil {
		return false
	}
	name := fn.FullName()
	return strings.HasPrefix(name, "fmt.Print") || strings.HasPrefix(name, "fmt.Fprint") || name == "io.WriteString" ||
		strings.HasPrefix(name, "(*os.File).Write")
}

// Instantiate makes the statements start by mentioning an instance of a generic function or type. It follows Runnable.
func (u *Unit) Instantiate(generic types.Object, arguments []types.Type) {
	typ, err := types.Instantiate(nil, generic.Type(), arguments, false)
	if err != nil {
		return
	}
	value := u.zero(typ)
	if _, isFunc := generic.(*types.Func); isFunc {
		u.Info.Uses[value], u.Info.Instances[value] = generic, types.Instance{TypeArgs: typeList(arguments), Type: typ}
	}
	target := u.newVariable(token.NoPos, hidden+"instance"+strconv.Itoa(u.variables.Scope().Len()), typ)
	u.main.Body.List = slices.Insert(u.main.Body.List, 0, assignment([]ast.Expr{u.reference(target)}, value))
}

// zero returns an expression that go/ssa reads as the zero of a type.
func (u *Unit) zero(typ types.Type) *ast.Ident {
	id := ast.NewIdent("nil")
	u.Info.Uses[id], u.Info.Types[id] = types.Universe.Lookup("nil"), types.TypeAndValue{Type: typ}
	return id
}

// typeList makes a list in the only way that go/types offers, as the arguments of an instance.
func typeList(arguments []types.Type) *types.TypeList {
	holder := types.NewNamed(types.NewTypeName(token.NoPos, nil, "_", nil), types.NewStruct(nil, nil), nil)
	var parameters []*types.TypeParam
	for range arguments {
		parameters = append(parameters, types.NewTypeParam(types.NewTypeName(token.NoPos, nil, "_", nil), types.NewInterfaceType(nil, nil)))
	}
	holder.SetTypeParams(parameters)
	instance, _ := types.Instantiate(nil, holder, arguments, false)
	return instance.(*types.Named).TypeArgs()
}
