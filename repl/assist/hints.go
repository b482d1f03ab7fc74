package assist

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hints returns advice on the type error at a byte offset of code, if a name there explains it.
func (a *Assistant) Hints(code string, offset int) []string {
	s, ok := find(a.engine.Analyze(code), offset)
	if !ok {
		return nil
	}
	var hint string
	if obj := s.Info.ObjectOf(s.name); obj == nil || !obj.Exported() && s.operand() != nil {
		hint = s.unknownName()
	} else if isTensor(obj.Type()) {
		hint = s.tensorAsSlice()
	}
	if hint == "" {
		return nil
	}
	return []string{hint}
}

// unknownName tries surer explanations before guesses at a slip of the finger.
func (s site) unknownName() string {
	name, operand := s.name.Name, s.operand()
	names, qualifier := slices.DeleteFunc(s.names(), func(obj types.Object) bool { return obj.Name() == name }), ""
	if operand != nil {
		qualifier = types.ExprString(operand) + "."
	}
	if same := nearest(name, names, 0); len(same) > 0 {
		return didYouMean(qualifier, same)
	}
	selected, isOperand := s.lastSelected()
	if paths := packagesCalled(name); isOperand && len(paths) > 0 {
		return importHint(paths, selected)
	}
	if operand == nil && !isOperand && pythonHabits(name) != "" {
		return pythonHabits(name)
	}
	if isOperand && isPeer(name) {
		if hint := libraryHint(selected); hint != "" {
			return hint
		}
		return fmt.Sprintf("this is Go, without %s; ?ops lists the ops", name)
	}
	aboutTensors := operand == nil || isTensor(s.typeOf(operand)) || inLibrary(s.meaning(operand))
	if hint := libraryHint(name); hint != "" && aboutTensors && (operand != nil || s.isCalled()) {
		return hint
	}
	if similar := nearest(name, names, len(name)/3); len(similar) > 0 {
		return didYouMean(qualifier, similar)
	}
	if operand == nil && s.isCalled() {
		return didYouMean("ops.", nearest(name, exports(modulePath+"/ops"), len(name)/3))
	}
	return ""
}

func (s site) isCalled() bool {
	call, ok := s.parent().(*ast.CallExpr)
	return ok && call.Fun == s.name
}

// lastSelected returns c if the name is the a of a.b.c, and reports whether it is.
func (s site) lastSelected() (selected string, isOperand bool) {
	if s.operand() != nil {
		return "", false
	}
	for _, node := range s.path {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok {
			break
		}
		selected = selector.Sel.Name
	}
	return selected, selected != ""
}

// importHint names the packages that have a member, or all of them if none has.
func importHint(paths []string, member string) string {
	var all, having []string
	for _, path := range paths {
		all = append(all, "import "+strconv.Quote(path))
		if named(exports(path), member) != nil {
			having = append(having, all[len(all)-1])
		}
	}
	if len(having) > 0 {
		all = having
	}
	return "first " + strings.Join(all, " or ")
}

// library lists the packages in which a name given without its package is looked for.
var library = []string{"ops", "ragged", "tensorio", "visual", "devices"}

func inLibrary(obj types.Object) bool {
	pkg, ok := obj.(*types.PkgName)
	return ok && strings.HasPrefix(pkg.Imported().Path(), modulePath)
}

// libraryHint returns our name for one of ours in the wrong place, or for a peer's.
func libraryHint(name string) string {
	for _, pkg := range library {
		if same := nearest(name, exports(modulePath+"/"+pkg), 0); len(same) > 0 {
			return didYouMean(pkg+".", same)
		}
	}
	if ours := peerNames()[fold(name)]; ours != "" {
		return "did you mean " + ours + "?"
	}
	return ""
}

// fold makes the spellings of one name equal: snake_case, CamelCase and lower case.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// nearest returns the names that are fewest edits from name, and no more than limit.
func nearest(name string, objects []types.Object, limit int) []string {
	var best []string
	for _, obj := range objects {
		distance := edits(fold(name), fold(obj.Name()), limit)
		if distance > limit {
			continue
		}
		if distance < limit {
			best, limit = nil, distance
		}
		best = append(best, obj.Name())
	}
	slices.Sort(best)
	return best[:min(len(best), 3)]
}

// edits counts a swap of two letters as one edit. Any result above limit means only that.
func edits(a, b string, limit int) int {
	if len(a) > len(b)+limit || len(b) > len(a)+limit {
		return limit + 1
	}
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return distance
}

func didYouMean(qualifier string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "did you mean " + qualifier + strings.Join(names, " or "+qualifier) + "?"
}

// tensorAsSlice helps with the operators that array libraries overload and Go does not.
func (s site) tensorAsSlice() string {
	x := s.name.Name
	switch parent := s.parent().(type) {
	case *ast.IndexExpr:
		if index := s.typeOf(parent.Index); parent.X == s.name && index != nil {
			method := "%s.At(%s)"
			if basic, ok := index.Underlying().(*types.Basic); !ok {
				method = "ops.Gather(%s, %s)"
			} else if basic.Info()&types.IsString != 0 {
				method = "%s.Field(%s)"
			}
			return fmt.Sprintf("did you mean "+method+"?", x, types.ExprString(parent.Index))
		}
	case *ast.BinaryExpr:
		op, known := map[token.Token]string{
			token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Div", token.REM: "Mod",
			token.LSS: "Less", token.LEQ: "LessEqual", token.GTR: "Greater", token.GEQ: "GreaterEqual",
			token.AND: "And", token.LAND: "And", token.OR: "Or", token.LOR: "Or",
		}[parent.Op]
		if known {
			return fmt.Sprintf("did you mean ops.%s(%s, %s)?", op, types.ExprString(parent.X), types.ExprString(parent.Y))
		}
	case *ast.SliceExpr:
		return "did you mean ops.Slice?"
	case *ast.CallExpr:
		if types.ExprString(parent.Fun) == "len" {
			return "did you mean " + x + ".Len()?"
		}
	case *ast.RangeStmt:
		return fmt.Sprintf("use for i := range %s.Len(), with %[1]s.At(i)", x)
	}
	return ""
}
