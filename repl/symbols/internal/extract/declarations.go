package extract

import (
	"bytes"
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// declarations returns pkg's part of the surface as Go source, ready to stand in a raw string literal.
func (s *Surface) declarations(pkg *types.Package) string {
	imports := map[string]string{}
	qualify := func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		imports[other.Path()] = "_" + s.identifier(other.Path())
		return imports[other.Path()]
	}
	var body strings.Builder
	byName := func(a, b types.Object) int { return strings.Compare(a.Name(), b.Name()) }
	for _, obj := range slices.SortedFunc(maps.Keys(s.objects[pkg]), byName) {
		text := strings.ReplaceAll(declaration(obj, qualify), "`", `\x60`)
		body.WriteString(strings.ReplaceAll(text, fromBinary, readConstant+obj.Name()+") + `") + "\n")
	}
	text := "package " + pkg.Name() + "\n"
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		text += fmt.Sprintf("import %s %q\n", imports[path], path)
	}
	return text + body.String()
}

// fromBinary stands for a constant's value where that differs among platforms, and readConstant starts
// the code that reads it.
const (
	fromBinary   = "\x00"
	readConstant = "` + fmt.Sprintf(\"%#v\", p."
)

func declaration(obj types.Object, qualify types.Qualifier) string {
	switch obj := obj.(type) {
	case *types.Const:
		return "const " + obj.Name() + constantSpec(obj, qualify)
	case *types.Func:
		return "func " + function(obj, qualify)
	case *types.TypeName:
		named, ok := obj.Type().(*types.Named)
		if !ok || obj.IsAlias() {
			break
		}
		text := "type " + types.TypeString(named, qualify) + " " + types.TypeString(visibleUnderlying(named), qualify)
		for _, method := range visibleMethods(named) {
			receiver := method.Signature().Recv()
			text += fmt.Sprintf("\nfunc (%s %s) %s", receiver.Name(), types.TypeString(receiver.Type(), qualify), function(method, qualify))
		}
		return text
	}
	return types.ObjectString(obj, qualify)
}

func function(fn *types.Func, qualify types.Qualifier) string {
	text := bytes.NewBufferString(fn.Name())
	types.WriteSignature(text, fn.Signature(), qualify)
	if fn.Signature().TypeParams().Len() > 0 {
		text.WriteString(" {}") // the checker wants a body, even one that it ignores
	}
	return regexp.MustCompile(`#rv\d+`).ReplaceAllString(text.String(), "_") // the compiler's names for results
}

// literal returns a constant expression of the value's own kind.
func literal(value constant.Value) string {
	switch text := value.ExactString(); {
	case value.Kind() == constant.Complex:
		return literal(constant.ToFloat(constant.Real(value))) + " + " + literal(constant.ToFloat(constant.Imag(value))) + "*1i"
	case value.Kind() == constant.Float && !strings.Contains(text, "0x"):
		return regexp.MustCompile(`^-?\d+\b|/\d+`).ReplaceAllString(text, "$0.0") // the exact form may be a fraction of integers
	default:
		return text
	}
}

func constantSpec(c *types.Const, qualify types.Qualifier) string {
	value := literal(c.Val())
	if hasPlatformConstants(c.Pkg().Path()) {
		value = fromBinary
	}
	basic, ok := c.Type().(*types.Basic)
	switch {
	case !ok || basic.Info()&types.IsUntyped == 0:
		return " " + types.TypeString(c.Type(), qualify) + " = " + value
	case basic.Kind() == types.UntypedRune:
		return ` = '\x00' + ` + value
	}
	return " = " + value
}
