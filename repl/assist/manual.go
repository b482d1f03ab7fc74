package assist

import (
	"cmp"
	"go/ast"
	"go/doc"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"
)

// manual reads documentation from source, a package at a time and only when asked.
type manual struct {
	mu       sync.Mutex
	packages map[string]chapter
}

// chapter documents a package. Its keys are "" for the package itself, "Name" and "Type.Member".
type chapter map[string]entry

type entry struct {
	doc      *comment.Doc // nil if there is none
	synopsis string
	examples []example
}

type example struct {
	imports      []string
	code, output string
}

func (m *manual) lookUp(importPath, key string) entry {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.packages == nil {
		m.packages = map[string]chapter{}
	}
	c, loaded := m.packages[importPath]
	if !loaded {
		c = readChapter(importPath)
		m.packages[importPath] = c
	}
	return c[key]
}

// source is a parsed package.
type source struct {
	fset  *token.FileSet
	files []*ast.File
	texts map[*token.File]string
}

// readSource parses a package and its examples. A package whose source is not at hand has no files.
func readSource(importPath string) source {
	root, folder := sourceFolder(importPath)
	src := source{fset: token.NewFileSet(), texts: map[*token.File]string{}}
	names, _ := fs.Glob(root, path.Join(folder, "*.go"))
	for _, name := range names {
		content, _ := fs.ReadFile(root, name) // an unreadable file fails to parse
		text := string(content)
		if strings.HasSuffix(name, "_test.go") && !strings.Contains(text, "\nfunc Example") {
			continue
		}
		file, err := parser.ParseFile(src.fset, name, text, parser.ParseComments)
		if err == nil && file.Name.Name != "main" { // a folder may hold a generator too
			src.files, src.texts[src.fset.File(file.Package)] = append(src.files, file), text
		}
	}
	return src
}

func readChapter(importPath string) chapter {
	src := readSource(importPath)
	var mode doc.Mode
	if importPath == "builtin" {
		mode = doc.AllDecls
	}
	pkg, err := doc.NewFromFiles(src.fset, src.files, importPath, mode)
	if err != nil {
		return nil
	}
	c := chapter{}
	add := func(key, text string, examples []*doc.Example) {
		if text != "" {
			c[key] = entry{pkg.Parser().Parse(text), pkg.Synopsis(text), src.examples(examples)}
		}
	}
	addAll := func(prefix string, functions []*doc.Func, values ...*doc.Value) {
		for _, f := range functions {
			add(prefix+f.Name, f.Doc, f.Examples)
		}
		for _, group := range values {
			for _, spec := range group.Decl.Specs {
				spec := spec.(*ast.ValueSpec)
				for _, name := range spec.Names {
					add(name.Name, cmp.Or(spec.Doc.Text(), spec.Comment.Text(), group.Doc), nil)
				}
			}
		}
	}
	add("", pkg.Doc, pkg.Examples)
	addAll("", pkg.Funcs, append(pkg.Consts, pkg.Vars...)...)
	for _, t := range pkg.Types {
		add(t.Name, t.Doc, t.Examples)
		addAll("", t.Funcs, append(t.Consts, t.Vars...)...)
		addAll(t.Name+".", t.Methods)
		for node := range ast.Preorder(t.Decl) {
			if field, ok := node.(*ast.Field); ok {
				for _, name := range field.Names {
					add(t.Name+"."+name.Name, cmp.Or(field.Doc.Text(), field.Comment.Text()), nil)
				}
			}
		}
	}
	return c
}

// maxExamples keeps a page short.
const maxExamples = 2

// examples returns the bodies of those examples that stand alone, so that each runs as a cell.
func (src source) examples(all []*doc.Example) []example {
	var examples []example
	for _, e := range all {
		body, isBody := e.Code.(*ast.BlockStmt)
		if !isBody || e.Play == nil || len(e.Play.Decls) > 2 || len(examples) == maxExamples { // imports and main
			continue
		}
		file := src.fset.File(body.Pos())
		code := src.texts[file][file.Offset(body.Lbrace)+1 : file.Offset(body.Rbrace)]
		for _, marker := range []string{"\t// Output:", "\t// Unordered output:"} {
			code, _, _ = strings.Cut(code, marker)
		}
		found := example{code: strings.TrimSpace(strings.ReplaceAll(code, "\n\t", "\n")), output: e.Output}
		for node := range ast.Preorder(e.Play.Decls[0]) {
			if spec, ok := node.(*ast.ImportSpec); ok {
				imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
				found.imports = append(found.imports, imported)
			}
		}
		examples = append(examples, found)
	}
	return examples
}
