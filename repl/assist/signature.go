package assist

import (
	"go/types"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

// kind classes an object in the words for which JupyterLab has icons, where it has one.
func kind(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return "module"
	case *types.Func, *types.Builtin:
		return "function"
	case *types.TypeName:
		return "type"
	case *types.Var:
		if obj.IsField() {
			return "field"
		}
		return "variable"
	}
	return "constant"
}

// summary describes an object in a few words, to go beside its name.
func summary(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return "package"
	case *types.TypeName, *types.Nil:
		return ""
	case *types.Builtin:
		return "func" + builtinShape(obj.Name()).String()
	}
	return typeString(obj.Type())
}

// qualified returns an object's name as a cell would write it.
func qualified(obj types.Object) string {
	if obj.Pkg() == nil || obj.Parent() != obj.Pkg().Scope() || qualifier(obj.Pkg()) == "" {
		return obj.Name()
	}
	return obj.Pkg().Name() + "." + obj.Name()
}

// declaration returns how an object would be declared.
func declaration(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return "package " + obj.Imported().Name() + ` // import "` + obj.Imported().Path() + `"`
	case *types.Builtin:
		return "func " + obj.Name() + builtinShape(obj.Name()).String()
	case *types.Func:
		receiver := ""
		if v := obj.Signature().Recv(); v != nil {
			receiver = "(" + typeString(v.Type()) + ") "
		}
		return "func " + receiver + qualified(obj) + strings.TrimPrefix(typeString(obj.Type()), "func")
	case *types.Const:
		return "const " + qualified(obj) + " " + typeString(obj.Type()) + " = " + obj.Val().String()
	case *types.TypeName:
		if _, ok := obj.Type().Underlying().(*types.Struct); ok {
			return "type " + qualified(obj) + " struct" // its fields are listed apart, without the hidden ones
		}
	}
	return types.ObjectString(obj, qualifier)
}

// shape is a signature in parts.
type shape struct {
	parameters []string
	results    string
}

func (s shape) String() string {
	return strings.TrimSpace("(" + strings.Join(s.parameters, ", ") + ") " + s.results)
}

func shapeOf(signature *types.Signature) shape {
	var s shape
	for parameter := range signature.Params().Variables() {
		t := typeString(parameter.Type())
		if signature.Variadic() && len(s.parameters) == signature.Params().Len()-1 {
			t = "..." + strings.TrimPrefix(t, "[]")
		}
		s.parameters = append(s.parameters, strings.TrimSpace(parameter.Name()+" "+t))
	}
	s.results = strings.TrimPrefix(typeString(types.NewSignatureType(nil, nil, nil, nil, signature.Results(), false)), "func()")
	s.results = strings.TrimSpace(s.results)
	return s
}

// builtinShape gives Go's own functions the signatures that the type checker cannot express.
func builtinShape(name string) shape {
	parameters, results, _ := strings.Cut(map[string]string{
		"append": "s []T, values ...T → []T", "cap": "v T → int", "clear": "mapOrSlice T", "close": "c chan<- T",
		"complex": "re T, im T → C", "copy": "dst []T, src []T → int", "delete": "m map[K]V, key K",
		"imag": "c C → T", "len": "v T → int", "make": "T, size ...int → T", "max": "x T, y ...T → T",
		"min": "x T, y ...T → T", "new": "typeOrValue T → *T", "panic": "v any", "print": "values ...T",
		"println": "values ...T", "real": "c C → T", "recover": " → any",
	}[name], " → ")
	return shape{strings.Split(parameters, ", "), results}
}

// line returns a call's signature with one parameter in bold, dropping those before it that leave it no room.
func (s shape) line(name string, current int, medium display.Medium) string {
	last := len(s.parameters) - 1
	if current > last && last >= 0 && strings.Contains(s.parameters[last], "...") {
		current = last
	}
	if current > last {
		return name + s.String()
	}
	for i := 0; i < current && medium.Width > 0; i++ {
		if uniseg.StringWidth(name+"("+strings.Join(s.parameters[:current+1], ", ")) >= medium.Width {
			s.parameters[i] = "…"
		}
	}
	s.parameters[current] = bold(s.parameters[current], medium)
	return name + s.String()
}

func bold(text string, medium display.Medium) string {
	if !medium.Color {
		return text
	}
	return "\x1b[1m" + text + "\x1b[0m"
}
