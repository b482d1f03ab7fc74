package array

import (
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
)

// isOpaque reports whether a struct is one of Go's or gonum's whose fields are its private workings, as
// those of time.Time are. A user's own struct is data, whatever the case of its names.
func isOpaque(t reflect.Type) bool {
	fields := slices.Collect(structFields(t))
	if len(fields) == 0 || slices.ContainsFunc(fields, reflect.StructField.IsExported) {
		return false
	}
	path := fields[0].PkgPath // which also sees through "type stamp time.Time"
	root, _, _ := strings.Cut(path, "/")
	if t.Name() == "" || root == "main" || root == "command-line-arguments" {
		return false
	}
	if strings.Contains(root, ".") {
		return root == "gonum.org"
	}
	build, ok := debug.ReadBuildInfo() // a user's module needs no dot in its path either
	return !ok || !strings.HasPrefix(strings.TrimSuffix(path, "_test")+"/", build.Main.Path+"/")
}

// addressable returns v or a copy.
func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// readable lifts reflect's ban on the methods of what an unexported field of an addressable struct holds.
func readable(field reflect.Value) reflect.Value {
	if field.CanInterface() || field.Kind() <= reflect.Complex128 || field.Kind() == reflect.String {
		return field
	}
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// structFields yields the fields of a struct that can hold data, and nothing for another type.
func structFields(t reflect.Type) func(func(reflect.StructField) bool) {
	return func(yield func(reflect.StructField) bool) {
		for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
			if field := t.Field(i); field.Name != "_" && !yield(field) {
				return
			}
		}
	}
}

func fieldNames(t reflect.Type) []string {
	var names []string
	for field := range structFields(t) {
		names = append(names, field.Name)
	}
	return names
}
