package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/repl"
)

// Origin is what is known of the package that a cell was checked as.
// It is stored in that package's scope, so that it lives exactly as long as any of the package's objects.
type Origin struct {
	Serial int // later cells have greater ones
	// Files and Info are kept for a package that declares generics, which later cells instantiate.
	Files []*ast.File
	Info  *types.Info

	decls map[types.Object]*Decl
	stubs map[ast.Node]string // the functions that no longer check, and why
}

// carrier lets a scope hold an Origin.
type carrier struct {
	types.Type
	origin *Origin
}

// hidden starts the names that no cell can type.
const hidden = "·"

func (o *Origin) newPackage() *types.Package {
	pkg := types.NewPackage("main", "main")
	pkg.Scope().Insert(types.NewTypeName(token.NoPos, pkg, hidden, carrier{types.Typ[types.Invalid], o}))
	return pkg
}

// OriginOf returns the origin of a cell's package, or nil for any other.
func OriginOf(pkg *types.Package) *Origin {
	if pkg == nil {
		return nil
	}
	if obj := pkg.Scope().Lookup(hidden); obj != nil {
		return obj.Type().(carrier).origin
	}
	return nil
}

// DeclOf returns the declaration that an object stands for, or nil if it is not a top-level one of a cell.
func DeclOf(obj types.Object) *Decl {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	}
	if origin := OriginOf(obj.Pkg()); origin != nil {
		return origin.decls[obj]
	}
	return nil
}

// Outdated returns a test of whether a function must no longer run, or nil if that can never be.
// A method outlives its types, since values of them may.
func (o *Origin) Outdated(function ast.Node, info *types.Info, inMethod bool, cell *repl.Cell) func() string {
	if reason, ok := o.stubs[function]; ok {
		return func() string { return reason }
	}
	var self types.Object
	if decl, ok := function.(*ast.FuncDecl); ok {
		self = info.Defs[decl.Name]
	}
	used := map[*atomic.Pointer[string]]bool{}
	eachUse(function, info, func(obj types.Object) {
		_, isType := obj.(*types.TypeName)
		if decl := DeclOf(obj); decl != nil && (!isType || !inMethod) && obj != self {
			used[decl.outdated] = true
		}
	})
	if inMethod && self != nil && DeclOf(self) != nil { // an interface may hold it past its redefinition
		used[DeclOf(self).outdated] = true
	}
	if len(used) == 0 || cell == nil {
		return nil
	}
	return func() string {
		for outdated := range used {
			if reason := outdated.Load(); reason != nil {
				return "this function is out of date, since " + *reason + "; run " + cell.Name + " again"
			}
		}
		return ""
	}
}

func eachIdent(node ast.Node, visit func(*ast.Ident)) {
	ast.Inspect(node, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			visit(id)
		}
		return true
	})
}

func eachUse(node ast.Node, info *types.Info, visit func(types.Object)) {
	eachIdent(node, func(id *ast.Ident) {
		if obj := info.Uses[id]; obj != nil {
			visit(obj)
		}
	})
}
