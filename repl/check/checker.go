package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MainName names the function that holds a cell's statements.
const MainName = hidden + "cell"

// signal is an undefined name that ends that function. The checker takes bodies in order and reports errors as it
// goes, so this one tells us when the statements' variables have types that the cell's functions can be given.
const signal = "ǂendOfStatements"

// checkOnce checks the cell and what it restates as one new package.
func (u *Unit) checkOnce() []types.Error {
	u.origin = &Origin{Serial: u.scope.serial + 1, decls: map[types.Object]*Decl{}, stubs: map[ast.Node]string{}}
	u.Package, u.variables, u.twins = u.origin.newPackage(), u.origin.newPackage(), map[types.Object]*types.Var{}
	u.Info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes: map[ast.Node]*types.Scope{}, Instances: map[*ast.Ident]types.Instance{},
	}
	decls := append(slices.Clip(u.Decls), u.restate()...)
	body := *u.Body
	if len(decls) > 0 && len(u.shadowed) > 0 {
		body.List = append(slices.Clip(body.List), &ast.ExprStmt{X: &ast.Ident{Name: signal, NamePos: body.Rbrace}})
	}
	u.main = &ast.FuncDecl{Name: ast.NewIdent(MainName), Type: &ast.FuncType{Func: body.Lbrace, Params: &ast.FieldList{}}, Body: &body}
	u.Files = []*ast.File{newFile(0, u.main)}
	if len(decls) > 0 {
		u.Files = append(u.Files, newFile(1, decls...))
	}
	removeKeys := u.addKeys()
	problems := u.run(u.Package, u.Files, u.Info)
	removeKeys()
	u.makeTwins()
	if u.noteUnkeyed(problems) || u.allowForward(problems) {
		return u.checkOnce()
	}
	clear(u.unkeyed)
	return withoutMiscounted(problems)
}

func (u *Unit) run(pkg *types.Package, files []*ast.File, info *types.Info) (problems []types.Error) {
	continued := false // whether a line that starts with a tab belongs to an error that was kept
	fill := func(path string) (*types.Package, error) {
		i, _ := strconv.Atoi(path)
		u.fill(info.Scopes[files[i]], pkg, files[i])
		empty := types.NewPackage(path, "history")
		empty.MarkComplete()
		return empty, nil
	}
	config := types.Config{Importer: importerFunc(fill), Error: func(err error) {
		switch problem := err.(types.Error); { //nolint:errorlint // the checker passes nothing else
		case strings.HasPrefix(problem.Msg, "\t"):
			if place := u.scope.Place(problem.Pos); continued && place.Cell != nil {
				problems[len(problems)-1].Msg += "\n" + place.String() + ": " + problem.Msg[1:]
			}
		case strings.HasSuffix(problem.Msg, signal):
			u.makeTwins()
			for _, twin := range u.twins {
				info.Scopes[files[1]].Insert(twin)
			}
		default:
			if continued = !u.tolerates(problem); continued {
				problem.Msg = reword(problem.Msg)
				problems = append(problems, problem)
			}
		}
	}}
	defer func() {
		if crash := recover(); crash != nil {
			problems = append(problems, types.Error{Msg: fmt.Sprint("internal error: ", crash)})
		}
	}()
	_ = types.NewChecker(&config, u.scope.Fset, pkg, info).Files(files)
	return problems
}

// reword drops the qualifier that the checker gives an earlier cell's names, and the _ that takes a final expression.
func reword(message string) string {
	message = strings.Replace(message, " in assignment to _ identifier", "", 1)
	return regexp.MustCompile(`(^|[^\w."/])main\.`).ReplaceAllString(message, "$1")
}

// tolerates reports whether an error is none in a cell: an unused variable, or a final value that will be shown.
func (u *Unit) tolerates(problem types.Error) bool {
	if strings.HasSuffix(problem.Msg, " is not used") {
		return u.final != nil && contains(u.final, problem.Pos) && problem.Pos <= ast.Unparen(u.final).Pos()
	}
	return problem.Soft && !strings.HasPrefix(problem.Msg, "label ") && strings.Contains(problem.Msg, "declared and not used")
}

// makeTwins gives each variable that the statements declare a top-level twin, which is what other code refers to.
func (u *Unit) makeTwins() {
	scope := u.Info.Scopes[u.main.Type]
	for name := range u.shadowed {
		if local, ok := scope.Lookup(name).(*types.Var); ok && u.twins[local] == nil {
			u.twins[local] = u.newVariable(local.Pos(), name, local.Type())
		}
	}
}

// newVariable declares a top-level variable beside the package, unless it is there already.
func (u *Unit) newVariable(pos token.Pos, name string, typ types.Type) *types.Var {
	u.variables.Scope().Insert(types.NewVar(pos, u.variables, name, typ))
	return u.variables.Scope().Lookup(name).(*types.Var)
}

// newFile returns the i-th file of a package. Its one import makes the checker call the importer just after making
// the file's scope, which is the moment to fill that with what earlier cells declared.
func newFile(i int, decls ...ast.Decl) *ast.File {
	spec := &ast.ImportSpec{Name: ast.NewIdent("_"), Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(strconv.Itoa(i))}}
	imports := &ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}}
	return &ast.File{Name: ast.NewIdent("main"), Decls: append([]ast.Decl{imports}, decls...)}
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// fill puts in a file's scope what it mentions from imports and earlier cells.
func (u *Unit) fill(scope *types.Scope, pkg *types.Package, file *ast.File) {
	mentioned := map[string]bool{}
	eachIdent(file, func(id *ast.Ident) { mentioned[id.Name] = true })
	for _, d := range u.names {
		mentioned[d.name] = u.imports[d.name] != nil && file == u.Files[0] // so that the checker reports the clash
	}
	for name, wanted := range mentioned {
		if u.shadowed[name] && file != u.Files[0] {
			if typ := u.early[name]; typ != nil {
				scope.Insert(u.newVariable(token.NoPos, name, typ))
			}
			continue
		}
		if !wanted {
			continue
		}
		switch obj := u.earlier(name).(type) {
		case nil:
		case *types.PkgName:
			scope.Insert(types.NewPkgName(obj.Pos(), pkg, name, obj.Imported()))
		default:
			scope.Insert(obj)
		}
	}
}

// earlier returns what a name means if the unit does not declare it, or nil.
func (u *Unit) earlier(name string) types.Object {
	if obj := u.imports[name]; obj != nil {
		return obj
	}
	if decl := u.scope.live[name]; decl != nil && u.dropped[decl] == "" {
		return decl.Object
	}
	if preimported(name) != "" {
		if pkg, err := Import(name); err == nil {
			return types.NewPkgName(token.NoPos, nil, name, pkg)
		}
	}
	return u.scope.predeclared.Scope().Lookup(name)
}

// instantiationCycle finds generics that would be instantiated without end. The checker looks for those only when it
// has met no error, not even one that a cell tolerates, so the generic functions get a check of their own.
func (u *Unit) instantiationCycle() []types.Error {
	if !u.declaresGenerics() {
		return nil
	}
	pkg := types.NewPackage("main", "main")
	var decls []ast.Decl
	for _, decl := range u.Files[1].Decls[1:] {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Type.TypeParams == nil {
			decl = withoutBody(fn)
		}
		decls = append(decls, decl)
	}
	for _, name := range u.Package.Scope().Names() {
		if strings.HasPrefix(name, hidden) {
			pkg.Scope().Insert(u.Package.Scope().Lookup(name))
		}
	}
	problems := u.run(pkg, []*ast.File{newFile(0, decls...)}, &types.Info{Scopes: map[ast.Node]*types.Scope{}})
	return slices.DeleteFunc(problems, func(e types.Error) bool { return !strings.HasPrefix(e.Msg, "instantiation cycle") })
}

func (u *Unit) declaresGenerics() bool {
	return slices.ContainsFunc(u.names, func(d declared) bool {
		obj := u.Info.Defs[d.ident]
		return obj != nil && d.syntax != nil && isGeneric(obj)
	})
}

// withoutBody returns fn with a body that checks, whatever its results.
func withoutBody(fn *ast.FuncDecl) *ast.FuncDecl {
	stub := *fn
	stub.Body = &ast.BlockStmt{List: []ast.Stmt{&ast.ForStmt{Body: &ast.BlockStmt{}}}}
	return &stub
}

func integer(n int) ast.Expr { return &ast.BasicLit{Kind: token.INT, Value: strconv.Itoa(n)} }
