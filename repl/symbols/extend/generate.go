package extend

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/tensorrepl/tensorrepl/repl/symbols/bundled"
	"github.com/tensorrepl/tensorrepl/repl/symbols/internal/extract"
	"github.com/tensorrepl/tensorrepl/repl/symbols/library"
	"github.com/tensorrepl/tensorrepl/repl/symbols/stdlib"
)

// The folders of the new command and of its generated package. They lie outside the source that a binary embeds.
const commandFolder, addedFolder = "extended", commandFolder + "/added"

const registration = `package added

import (
	"embed"
	"io/fs"

	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

//go:embed all:docs
var files embed.FS

func init() {
	docs, _ := fs.Sub(files, "docs")
	group := symbols.Group{Paths: Paths, Declarations: Declarations, Value: Value}
	symbols.Extend(symbols.Extension{Group: group, Name: %q, Version: %q, With: %#v, Docs: docs})
}
`

const mainImport = `package main

import _ "github.com/tensorrepl/tensorrepl/` + addedFolder + `"
`

func isShipped(path string) bool {
	return slices.Contains(slices.Concat(stdlib.Paths(), library.Paths(), bundled.Paths()), path)
}

// generate writes the new command.
func (w *workspace) generate(requests []request, version string) (result Result, err error) {
	loaded, err := w.load(slices.Concat(paths(requests), bundled.Paths()))
	if err != nil {
		return result, err
	}
	if err := os.CopyFS(w.path(commandFolder), os.DirFS(w.path("cmd/tensorrepl"))); err != nil {
		return result, err
	}
	var added, others []*types.Package
	var with []string
	result.Name = "tensorrepl"
	for _, r := range requests {
		pkg := loaded[r.path]
		if !isShipped(r.path) { // or else only its version was chosen
			added = append(added, pkg.Types)
			result.Generic = append(result.Generic, genericNames(pkg.Types)...)
		}
		with = append(with, r.String())
		result.Name += "-" + regexp.MustCompile(`\W`).ReplaceAllString(strings.ToLower(pkg.Name), "_")
		if err := w.writeDocs(pkg); err != nil {
			return result, err
		}
	}
	for _, path := range bundled.Paths() {
		others = append(others, loaded[path].Types)
	}
	// A user's package may have raised the version of a bundled one.
	current, shipped := extract.Shipped("bundled", others), shippedNames{}
	declared := func(obj types.Object) bool { return current.Has(obj) || shipped.has(obj) }
	return result, errors.Join(
		w.writeSymbols("repl/symbols/bundled", current),
		w.writeSymbols(addedFolder, extract.Added("added", added, declared)),
		w.write(addedFolder+"/register.go", fmt.Appendf(nil, registration, result.Name, version, with)),
		w.write(commandFolder+"/added.go", []byte(mainImport)),
	)
}

// load returns the types and the files of some packages, by path.
func (w *workspace) load(paths []string) (map[string]*packages.Package, error) {
	config := packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes, Context: w.ctx, Dir: w.dir, Env: w.env}
	all, err := packages.Load(&config, paths...)
	if err != nil {
		return nil, err
	}
	loaded := map[string]*packages.Package{}
	for _, pkg := range all {
		loaded[pkg.PkgPath] = pkg
	}
	for _, path := range paths {
		switch pkg := loaded[path]; {
		case pkg == nil || len(pkg.GoFiles) == 0 || pkg.Types == types.Unsafe:
			return nil, fmt.Errorf("%s is no package that can be compiled in", path)
		case len(pkg.Errors) > 0:
			return nil, pkg.Errors[0]
		case pkg.Name == "main":
			return nil, fmt.Errorf("%s is a program (package main), which cannot be imported; move what cells need to a package of its own", path)
		}
	}
	return loaded, nil
}

func (w *workspace) writeSymbols(folder string, surface *extract.Surface) error {
	files, err := surface.Files()
	if err != nil {
		return err
	}
	return extract.Write(w.path(folder), files)
}

func genericNames(pkg *types.Package) (names []string) {
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); obj.Exported() && extract.IsGeneric(obj) {
			names = append(names, pkg.Name()+"."+name)
		}
	}
	return names
}

// shippedNames tells what the symbols of the standard library and of this module declare, which may be
// less than the user's version of Go has.
type shippedNames map[string]*types.Scope

func (s shippedNames) has(obj types.Object) bool {
	path := obj.Pkg().Path()
	if s[path] == nil {
		// The errors are those of a package that neither has, and of imports, which the names do not need.
		fset := token.NewFileSet()
		file, _ := parser.ParseFile(fset, path, stdlib.Declarations(path)+library.Declarations(path), parser.SkipObjectResolution)
		pkg, _ := (&types.Config{Error: func(error) {}}).Check(path, fset, []*ast.File{file}, nil)
		s[path] = pkg.Scope()
	}
	return s[path].Lookup(obj.Name()) != nil
}
