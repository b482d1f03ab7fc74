package extract

import (
	"go/types"
	"slices"
	"strconv"
)

// Surface is the set of declarations that a cell can reach from the exported names of a group's packages.
// Private fields and methods stay out of it, so it changes only when an API does.
type Surface struct {
	group      string
	importable []*types.Package
	holds      func(types.Object) bool // whether a declaration is this group's to make
	identifier func(path string) string
	objects    map[*types.Package]map[types.Object]bool
}

// Shipped returns the surface of one of the groups that every tensorrepl has.
func Shipped(group string, importable []*types.Package) *Surface {
	holds := func(obj types.Object) bool { return groupOf(obj.Pkg().Path()) == group }
	return (&Surface{group: group, importable: importable, holds: holds, identifier: shortName}).explore()
}

// Added returns the surface of a user's packages: all that they lead to, in any package, and that is not declared yet.
func Added(group string, importable []*types.Package, declared func(types.Object) bool) *Surface {
	var paths []string
	number := func(path string) string { // a name made from any path could clash, or end as in x_windows.go
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
		return "p" + strconv.Itoa(slices.Index(paths, path))
	}
	holds := func(obj types.Object) bool { return !declared(obj) }
	return (&Surface{group: group, importable: importable, holds: holds, identifier: number}).explore()
}

func (s *Surface) explore() *Surface {
	s.objects = map[*types.Package]map[types.Object]bool{}
	for _, pkg := range s.importable {
		s.objects[pkg] = map[types.Object]bool{} // it may export nothing
	}
	for _, pkg := range s.importable {
		for _, obj := range exported(pkg) {
			s.add(obj)
		}
	}
	return s
}

// Has reports whether the group declares an object.
func (s *Surface) Has(obj types.Object) bool { return s.objects[obj.Pkg()][obj] }

func (s *Surface) add(obj types.Object) {
	pkg := obj.Pkg()
	if pkg == nil || pkg == types.Unsafe || s.Has(obj) || !s.holds(obj) {
		return
	}
	if s.objects[pkg] == nil {
		s.objects[pkg] = map[types.Object]bool{}
	}
	s.objects[pkg][obj] = true
	if _, ok := obj.(*types.TypeName); !ok {
		s.addType(obj.Type())
		return
	}
	switch t := obj.Type().(type) {
	case *types.Alias:
		s.addParameters(t.TypeParams())
		s.addType(t.Rhs())
	case *types.Named:
		s.addParameters(t.TypeParams())
		s.addType(visibleUnderlying(t))
		for _, method := range visibleMethods(t) {
			s.addType(method.Type())
		}
	}
}

func (s *Surface) addParameters(params *types.TypeParamList) {
	for param := range params.TypeParams() {
		s.addType(param.Constraint())
	}
}

func (s *Surface) addType(t types.Type) {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		s.add(t.Obj())
		for arg := range t.TypeArgs().Types() {
			s.addType(arg)
		}
	case *types.Map:
		s.addType(t.Key())
		s.addType(t.Elem())
	case interface{ Elem() types.Type }:
		s.addType(t.Elem())
	case *types.Signature:
		s.addParameters(t.TypeParams())
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			s.addType(v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			s.addType(field.Type())
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			s.addType(method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			s.addType(embedded)
		}
	case *types.Union:
		for term := range t.Terms() {
			s.addType(term.Type())
		}
	}
}

// visibleUnderlying replaces a struct's private fields by one that keeps it distinct and as comparable as it was.
// A generic struct keeps them, since its instances are laid out from the declaration.
func visibleUnderlying(named *types.Named) types.Type {
	full, ok := named.Underlying().(*types.Struct)
	if !ok || named.TypeParams().Len() > 0 {
		return named.Underlying()
	}
	var fields []*types.Var
	var tags []string
	for i := range full.NumFields() {
		if field := full.Field(i); portable(field) && (field.Exported() || field.Embedded() && promotes(field.Type())) {
			fields, tags = append(fields, field), append(tags, full.Tag(i))
		}
	}
	if len(fields) < full.NumFields() {
		var filler types.Type = types.Typ[types.Bool]
		if !types.Comparable(full) {
			filler = types.NewSlice(filler)
		}
		fields = append(fields, types.NewField(0, named.Obj().Pkg(), "private"+named.Obj().Name(), filler, false))
	}
	return types.NewStruct(fields, tags)
}

// promotes reports whether embedding t gives a struct any exported field or method.
func promotes(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if types.IsInterface(t) {
		return true
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method.Obj().Exported() {
			return true
		}
	}
	fields, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), (*types.Var).Exported)
}

// visibleMethods returns the exported methods, and the private ones that an exported interface asks for.
func visibleMethods(named *types.Named) (methods []*types.Func) {
	for method := range named.Methods() {
		if method.Exported() || seals(method) {
			methods = append(methods, method)
		}
	}
	return methods
}

func seals(method *types.Func) bool {
	return slices.ContainsFunc(exported(method.Pkg()), func(obj types.Object) bool {
		found, _, _ := types.LookupFieldOrMethod(obj.Type(), false, method.Pkg(), method.Name())
		return found != nil && types.IsInterface(obj.Type())
	})
}
