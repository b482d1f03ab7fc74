// Package symbols gives cells the compiled packages in this binary: their types for the checker and their values for
// running code. Types come from generated declarations in plain Go, checked on first use, so no toolchain is needed.
//
// It is not for other programs to import: its names may change in any release.
package symbols

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/repl/symbols/bundled"
	"github.com/tensorrepl/tensorrepl/repl/symbols/library"
	"github.com/tensorrepl/tensorrepl/repl/symbols/stdlib"
)

// Module starts the paths of the library's packages.
const Module = "github.com/tensorrepl/tensorrepl/"

// Group is the functions of one package of generated code.
type Group struct {
	Paths        func() []string
	Declarations func(path string) string
	Value        func(path, name string) any
}

var groups = []Group{
	{stdlib.Paths, stdlib.Declarations, stdlib.Value},
	{library.Paths, library.Declarations, library.Value},
	{bundled.Paths, bundled.Declarations, bundled.Value},
}

var (
	mu     sync.Mutex
	loaded []*types.Package
)

// Paths returns the sorted paths of the packages that a cell may import.
func Paths() []string {
	var paths []string
	for _, group := range groups {
		paths = append(paths, group.Paths()...)
	}
	slices.Sort(paths)
	return paths
}

// Import returns the types of a package that a cell may import.
func Import(path string) (*types.Package, error) {
	for _, group := range groups {
		if slices.Contains(group.Paths(), path) {
			mu.Lock()
			defer mu.Unlock()
			return loader{}.Import(path)
		}
	}
	return nil, missing(path)
}

// Importer is Import as a types.Importer.
type Importer struct{}

// Import implements types.Importer.
func (Importer) Import(path string) (*types.Package, error) { return Import(path) }

var fileSets atomic.Int64

// NewFileSet returns a file set whose positions lie far from those of any cell or other such set.
// Go/ssa goes by position to tell whether a type is local to a generic function, and so needs a copy for each instance.
func NewFileSet() *token.FileSet {
	fset := token.NewFileSet()
	fset.AddFile("", 1<<40+int(fileSets.Add(1))<<24, 0)
	return fset
}

// loader also imports the internal packages that the others mention. Its caller holds mu.
type loader struct{}

func (l loader) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if i := slices.IndexFunc(loaded, func(pkg *types.Package) bool { return pkg.Path() == path }); i >= 0 {
		return loaded[i], nil
	}
	fset := NewFileSet()
	var files []*ast.File // a user's package may mention more of a package than the others do
	for _, group := range groups {
		if source := group.Declarations(path); source != "" {
			file, err := parser.ParseFile(fset, path, source, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	config := types.Config{Importer: l, IgnoreFuncBodies: true}
	pkg, err := config.Check(path, fset, files, nil)
	if err != nil {
		return nil, err
	}
	loaded = append(loaded, pkg)
	return pkg, nil
}

// Value returns a compiled function, a pointer to a variable or a nil pointer to a type. It is invalid if there is none.
func Value(obj types.Object) reflect.Value {
	for _, group := range groups {
		if v := group.Value(obj.Pkg().Path(), obj.Name()); v != nil {
			return reflect.ValueOf(v)
		}
	}
	return reflect.Value{}
}
