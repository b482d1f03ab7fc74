package extract

import (
	"go/types"
	"slices"
)

// surface is the set of declarations that a cell can reach from the exported names of a group's packages.
// Private fields and methods stay out of it, so it changes only when an API does.
type surface struct {
	group   string
	objects map[*types.Package]map[types.Object]bool
}

func (s *surface) add(obj types.Object) {
	pkg := obj.Pkg()
	if pkg == nil || pkg == types.Unsafe || groupOf(pkg.Path()) != s.group || s.objects[pkg][obj] {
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
		s.addType(t.Rhs())
	case *types.Named:
		s.addParameters(t.TypeParams())
		s.addType(visibleUnderlying(t))
		for _, method := range visibleMethods(t) {
			s.addType(method.Type())
		}
	}
}

func (s *surface) addParameters(params *types.TypeParamList) {
	for param := range params.TypeParams() {
		s.addType(param.Constraint())
	}
}

func (s *surface) addType(t types.Type) {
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
