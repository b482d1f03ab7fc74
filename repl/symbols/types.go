package symbols

import (
	"go/types"
	"reflect"
	"slices"
)

type typeName struct{ path, name string }

// The types found so far by following the values of the packages in searched.
var (
	searched []*types.Package
	visited  map[reflect.Type]bool
	byName   map[typeName]reflect.Type
)

// Type returns the compiled type that a name declares, or nil if the binary has none.
// A type that cannot be named from outside its package is found through the exported names that lead to it.
func Type(obj *types.TypeName) reflect.Type {
	if v := Value(obj); v.IsValid() {
		return v.Type().Elem()
	}
	mu.Lock()
	defer mu.Unlock()
	if visited == nil {
		visited, byName = map[reflect.Type]bool{}, map[typeName]reflect.Type{}
	}
	want := typeName{obj.Pkg().Path(), obj.Name()}
	for _, pkg := range loaded {
		if byName[want] != nil {
			break
		}
		if slices.Contains(searched, pkg) || !reaches(pkg, obj.Pkg()) {
			continue
		}
		searched = append(searched, pkg)
		for _, name := range pkg.Scope().Names() {
			if v := Value(pkg.Scope().Lookup(name)); v.IsValid() {
				visit(v.Type())
			}
		}
	}
	return byName[want]
}

func reaches(from, to *types.Package) bool {
	return from == to || slices.ContainsFunc(from.Imports(), func(next *types.Package) bool { return reaches(next, to) })
}

func visit(t reflect.Type) {
	if visited[t] {
		return
	}
	visited[t] = true
	if t.Name() != "" {
		byName[typeName{t.PkgPath(), t.Name()}] = t
		visit(reflect.PointerTo(t))
	}
	for i := range t.NumMethod() {
		if method := t.Method(i); method.Type != nil {
			visit(method.Type)
		}
	}
	switch t.Kind() {
	case reflect.Map:
		visit(t.Key())
		visit(t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		visit(t.Elem())
	case reflect.Func:
		for _, part := range slices.AppendSeq(slices.Collect(t.Ins()), t.Outs()) {
			visit(part)
		}
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() || field.Anonymous {
				visit(field.Type)
			}
		}
	}
}
