package assist

import (
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// names returns all that the site's name could stand for.
func (s site) names() []types.Object {
	if operand := s.operand(); operand != nil {
		return s.members(operand)
	}
	fields, onlyFields := s.literalFields()
	if onlyFields {
		return fields
	}
	return append(fields, s.Visible(s.offset)...)
}

// members returns what may follow "operand.". A package's members are known before it is imported.
func (s site) members(operand ast.Expr) []types.Object {
	if name, ok := operand.(*ast.Ident); ok {
		switch obj := s.meaning(name).(type) {
		case *types.PkgName:
			return exports(obj.Imported().Path())
		case nil:
			if paths := packagesCalled(name.Name); len(paths) > 0 {
				return exports(paths[0])
			}
		}
	}
	t := s.typeOf(operand)
	if t == nil {
		return nil
	}
	return selectable(t, s.Package)
}

func exports(path string) []types.Object {
	pkg, err := engine.Import(path)
	if err != nil {
		return nil
	}
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); obj.Exported() {
			objects = append(objects, obj)
		}
	}
	return objects
}

// packagesCalled returns the paths of the importable packages with a name, shortest first.
func packagesCalled(name string) []string {
	var paths []string
	for _, p := range engine.Packages() {
		if path.Base(strings.TrimSuffix(p, "/v2")) == name {
			paths = append(paths, p)
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return len(a) - len(b) })
	return paths
}

// selectable returns the fields and methods, promoted ones too, that code in a package can select from a variable of type t.
func selectable(t types.Type, from *types.Package) []types.Object {
	var objects []types.Object
	seen := map[string]bool{}
	var consider func(types.Object)
	considerFields := func(t types.Type) {
		if fields := structOf(t); fields != nil {
			for field := range fields.Fields() {
				consider(field)
			}
		}
	}
	consider = func(member types.Object) {
		if seen[member.Id()] {
			return
		}
		seen[member.Id()] = true
		if found, _, _ := types.LookupFieldOrMethod(t, true, from, member.Name()); found != nil && found.Id() == member.Id() {
			objects = append(objects, found)
		}
		if field, ok := member.(*types.Var); ok && field.Embedded() {
			considerFields(field.Type())
		}
	}
	considerFields(t)
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			consider(method.Obj())
		}
	}
	return objects
}

// structOf returns the struct that t is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	if t == nil {
		return nil
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}

// literalFields returns the fields not yet given, where the name could be a key in a struct literal.
// It reports whether nothing else could stand there.
func (s site) literalFields() (fields []types.Object, only bool) {
	holder := s.parent()
	if pair, ok := holder.(*ast.KeyValueExpr); ok && pair.Key == s.name {
		holder = s.path[1]
	}
	literal, ok := holder.(*ast.CompositeLit)
	if !ok || literal.Type == s.name {
		return nil, false
	}
	all := structOf(s.Info.TypeOf(literal))
	if all == nil {
		return nil, false
	}
	given := map[string]bool{}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			given[types.ExprString(pair.Key)] = true
		}
	}
	for field := range all.Fields() {
		if !given[field.Name()] && (field.Exported() || qualifier(field.Pkg()) == "") {
			fields = append(fields, field)
		}
	}
	return fields, len(given) > 0
}
