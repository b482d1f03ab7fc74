// Package generic supplies the standard library's generic functions, which a binary cannot hold for every type.
// The files in source restate them in plain Go, to be instantiated and interpreted like a user's own, and the instances
// that are most often hot are compiled in.
//
// It is not for other programs to import: its names may change in any release.
package generic

import (
	"embed"
	"go/ast"
	"go/parser"
	"go/types"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tensorrepl/tensorrepl/repl/symbols"
	"github.com/tensorrepl/tensorrepl/repl/symbols/stdlib"
)

//go:embed source
var sources embed.FS

type checked struct {
	pkg  *types.Package
	file *ast.File
	info *types.Info
}

var (
	mu     sync.Mutex
	byPath = map[string]checked{}
)

// Substitute returns the stand-in that has a body for a generic function, or else the function.
func Substitute(fn *types.Func) types.Object {
	mu.Lock()
	defer mu.Unlock()
	if c := load(fn.Pkg().Path()); c.pkg != nil && c.pkg.Scope().Lookup(fn.Name()) != nil {
		return c.pkg.Scope().Lookup(fn.Name())
	}
	return fn
}

// Syntax returns the source of a package of stand-ins, or nil for any other package.
func Syntax(pkg *types.Package) ([]*ast.File, *types.Info) {
	mu.Lock()
	defer mu.Unlock()
	if c := byPath[pkg.Path()]; c.pkg == pkg {
		return []*ast.File{c.file}, c.info
	}
	return nil, nil
}

func load(importPath string) checked {
	name := path.Base(strings.TrimSuffix(importPath, "/v2"))
	text, err := sources.ReadFile("source/" + name + ".go.txt")
	if c, ok := byPath[importPath]; ok || err != nil || !slices.Contains(stdlib.Paths(), importPath) { // a user's may have the name
		return c
	}
	fset := symbols.NewFileSet()
	c := checked{info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances: map[*ast.Ident]types.Instance{},
	}}
	if c.file, err = parser.ParseFile(fset, name, text, parser.SkipObjectResolution); err == nil {
		c.pkg, err = (&types.Config{Importer: symbols.Importer{}}).Check(importPath, fset, []*ast.File{c.file}, c.info)
	}
	if err != nil {
		panic(err)
	}
	// They use each other's stand-ins, but a package that imports its original means the original.
	for id := range c.info.Instances {
		if fn, ok := c.info.Uses[id].(*types.Func); ok && fn.Pkg().Path() != importPath {
			c.info.Uses[id] = load(fn.Pkg().Path()).pkg.Scope().Lookup(fn.Name())
		}
	}
	byPath[importPath] = c
	return c
}
