package reify

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
)

// spell writes a type as %T does. Within type arguments, the compiler names a package by its path.
func spell(typ types.Type, inArguments bool) string {
	part := func(t types.Type) string { return spell(t, inArguments) }
	switch t := types.Unalias(typ).(type) {
	case *types.Named:
		return spellNamed(t, inArguments)
	case *types.Pointer:
		return "*" + part(t.Elem())
	case *types.Slice:
		return "[]" + part(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), part(t.Elem()))
	case *types.Map:
		return "map[" + part(t.Key()) + "]" + part(t.Elem())
	case *types.Chan:
		return directions[t.Dir()].String() + " " + part(t.Elem())
	case *types.Signature:
		parameters, results := each(t.Params(), part), each(t.Results(), part)
		if last := len(parameters) - 1; t.Variadic() {
			parameters[last] = "..." + parameters[last][len("[]"):]
		}
		text := "func(" + strings.Join(parameters, ", ") + ")"
		if len(results) > 1 {
			return text + " (" + strings.Join(results, ", ") + ")"
		}
		return strings.Join(append([]string{text}, results...), " ")
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			field := part(t.Field(i).Type())
			if !t.Field(i).Embedded() {
				field = t.Field(i).Name() + " " + field
			}
			if t.Tag(i) != "" {
				field += " " + strconv.Quote(t.Tag(i))
			}
			fields = append(fields, field)
		}
		return "struct " + braces(fields)
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Id()+strings.TrimPrefix(part(method.Type()), "func"))
		}
		return "interface " + braces(methods)
	case *types.Basic:
		if t.Kind() != types.UnsafePointer {
			return types.Typ[t.Kind()].Name()
		}
	}
	return typ.String()
}

func spellNamed(t *types.Named, inArguments bool) string {
	name := t.Obj().Name()
	if pkg := t.Obj().Pkg(); pkg != nil && inArguments {
		name = pkg.Path() + "." + name
	} else if pkg != nil {
		name = pkg.Name() + "." + name
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, spell(argument, true))
	}
	if len(arguments) > 0 {
		name += "[" + strings.Join(arguments, ",") + "]"
	}
	return name
}

func braces(items []string) string {
	if len(items) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(items, "; ") + " }"
}
