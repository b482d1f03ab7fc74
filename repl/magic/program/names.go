package program

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// names gives each declaration and each import of the history a name of its own in the program.
type names struct {
	spelt   map[string]bool // every identifier in the history, which a made-up name must avoid
	taken   map[string]bool // at the top level
	objects map[int]string  // by identity
	imports map[importKey]string
}

type importKey struct{ path, name string }

func newNames(cells []*engine.Analysis) *names {
	n := &names{
		spelt: map[string]bool{}, taken: map[string]bool{"main": true, "init": true, "new": true, "nil": true},
		objects: map[int]string{}, imports: map[importKey]string{},
	}
	for _, a := range cells {
		for name := range identifiers(a) {
			n.spelt[name.Name] = true
			switch object := a.Info.Uses[name].(type) {
			case nil:
			case *types.PkgName:
				n.importName(object.Imported().Path(), name.Name)
			default:
				if object.Parent() == types.Universe {
					n.taken[name.Name] = true
				}
			}
		}
	}
	return n
}

// identifiers yields those of a cell's declarations and statements, each with whether it follows a dot.
func identifiers(a *engine.Analysis) iter.Seq2[*ast.Ident, bool] {
	return func(yield func(*ast.Ident, bool) bool) {
		selected := map[*ast.Ident]bool{}
		for node := range ast.Preorder(&ast.File{Name: &ast.Ident{}, Decls: append(slices.Clip(a.Decls), &ast.FuncDecl{
			Name: &ast.Ident{}, Type: &ast.FuncType{}, Body: &ast.BlockStmt{List: a.Statements},
		})}) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				selected[node.Sel] = true
			case *ast.Ident:
				if !yield(node, selected[node]) {
					return
				}
			}
		}
	}
}

// identity is that of the top-level declaration that a name stands for, or 0.
func identity(a *engine.Analysis, name *ast.Ident) int {
	if object := a.Info.ObjectOf(name); object != nil {
		return a.Identity(object)
	}
	return 0
}

// unique takes a name for the top level: the one wanted if it is free, or else that with a number.
func (n *names) unique(wanted string) string {
	name := wanted
	for i := 2; n.taken[name] || name != wanted && n.spelt[name]; i++ {
		name = fmt.Sprint(wanted, "_", i)
	}
	n.taken[name] = true
	return name
}

func (n *names) importName(path, wanted string) string {
	key := importKey{path, wanted}
	if n.imports[key] == "" {
		n.imports[key] = n.unique(wanted)
	}
	return n.imports[key]
}

// of returns how the program refers to an object without a selector, or "" if that is as the cell does.
func (n *names) of(a *engine.Analysis, object types.Object, selected bool) string {
	if field, ok := object.(*types.Var); ok && field.Embedded() { // it is named after its type
		if embedded := typeNames(field.Type()); len(embedded) > 0 && a.Identity(embedded[0]) != 0 {
			object = embedded[0]
		}
	}
	if id := a.Identity(object); id != 0 {
		if n.objects[id] == "" {
			n.objects[id] = n.unique(object.Name())
		}
		return n.objects[id]
	}
	switch object := object.(type) {
	case *types.PkgName:
		return n.importName(object.Imported().Path(), object.Name())
	case *types.Func:
		if !selected && object.Name() == "Display" && object.Signature().Recv() == nil {
			return n.importName(displayPath, "display") + ".Display"
		}
	}
	if pkg := object.Pkg(); !selected && pkg != nil && pkg.Name() != "main" && object.Parent() == pkg.Scope() { // a dot import
		return n.importName(pkg.Path(), pkg.Name()) + "." + object.Name()
	}
	return ""
}

// typeText writes a type with the program's names.
func (n *names) typeText(a *engine.Analysis, t types.Type) string {
	own := map[string]string{}
	for _, name := range typeNames(t) {
		if a.Identity(name) != 0 {
			own[name.Name()] = n.of(a, name, false)
		}
	}
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Name() == "main" {
			return "\x00"
		}
		return n.importName(pkg.Path(), pkg.Name())
	})
	return regexp.MustCompile(`\x00\.[\pL\pN_]+`).ReplaceAllStringFunc(text, func(qualified string) string {
		name := qualified[len("\x00."):]
		return cmp.Or(own[name], name)
	})
}

// typeNames returns the names that are written in a type.
func typeNames(t types.Type) (found []*types.TypeName) {
	var parts []types.Type
	addVariables := func(variables iter.Seq[*types.Var]) {
		for v := range variables {
			parts = append(parts, v.Type())
		}
	}
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		found, parts = []*types.TypeName{t.Obj()}, slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Struct:
		addVariables(t.Fields())
	case *types.Signature:
		addVariables(t.Params().Variables())
		addVariables(t.Results().Variables())
	}
	for _, part := range parts {
		found = append(found, typeNames(part)...)
	}
	return found
}

// importDecl puts the standard library first, as goimports does.
func (n *names) importDecl() string {
	var standard, others []string
	for key, name := range n.imports {
		spec := fmt.Sprintf("%q", key.path)
		if name != path.Base(key.path) {
			spec = name + " " + spec
		}
		if strings.Contains(key.path, ".") {
			others = append(others, spec)
		} else {
			standard = append(standard, spec)
		}
	}
	if len(n.imports) == 0 {
		return ""
	}
	return "import (\n" + strings.Join(standard, "\n") + "\n\n" + strings.Join(others, "\n") + "\n)" // go/format sorts them
}
