package extend

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/tools/go/packages"
)

// writeDocs keeps what help is made from: a package's exported declarations with their comments, and its examples.
// The rest of its source stays out of the binary, which may be handed to others.
func (w *workspace) writeDocs(pkg *packages.Package) error {
	folder := path.Join(addedFolder, "docs", pkg.PkgPath)
	for _, name := range pkg.GoFiles {
		text, err := outline(name)
		if err != nil {
			return err
		}
		if err := w.write(path.Join(folder, filepath.Base(name)), text); err != nil {
			return err
		}
	}
	examples, _ := fs.Glob(os.DirFS(pkg.Dir), "*example*_test.go") // the pattern is well formed
	for _, name := range examples {
		text, err := os.ReadFile(filepath.Join(pkg.Dir, name))
		if err != nil {
			return err
		}
		if err := w.write(path.Join(folder, name), text); err != nil {
			return err
		}
	}
	return nil
}

// outline returns a Go file's exported declarations, without the bodies of functions or the values of variables.
func outline(name string) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	ast.FileExports(file)
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			decl.Body = nil
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if variable, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
					variable.Type, variable.Values = ast.NewIdent("_"), nil
				}
			}
		}
	}
	file.Comments = nil // which leaves those that belong to a declaration
	var text bytes.Buffer
	err = format.Node(&text, fset, file)
	return text.Bytes(), err
}
