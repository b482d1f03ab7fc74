package assist

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// Hints returns advice on the type error at a byte offset of code.
func (a *Assistant) Hints(code string, offset int) []string {
	s, atName := find(a.engine.Analyze(code), offset)
	var hint string
	if atName && s.isUnknown() {
		hint = cmp.Or(a.fieldHint(s), s.unknownName())
	} else {
		hint = cmp.Or(s.pathHint(), s.operatorHint(), s.callHint())
	}
	if hint == "" {
		return nil
	}
	return strings.Split(hint, "\n")
}

func (s site) isUnknown() bool {
	obj := s.Info.ObjectOf(s.name)
	return obj == nil || !obj.Exported() && s.operand() != nil && packagePath(obj) != s.Package.Path()
}

// fieldHint helps with x.name, where the live records in x have such a field.
func (a *Assistant) fieldHint(s site) string {
	if operand := s.operand(); operand != nil {
		if x := a.likeness(s, operand); x != nil {
			if same := nearest(s.name.Name, x.Fields(), 0); len(same) > 0 {
				return didYouMean("", fmt.Sprintf("%s.Field(%q)", types.ExprString(operand), same[0]))
			}
		}
	}
	return ""
}

// unknownName tries surer explanations before guesses at a slip of the finger.
func (s site) unknownName() string {
	name, operand := s.name.Name, s.operand()
	names, qualifier := slices.DeleteFunc(namesOf(s.names()), func(other string) bool { return other == name }), ""
	if operand != nil {
		qualifier = types.ExprString(operand) + "."
	}
	if same := nearest(name, names, 0); len(same) > 0 {
		return didYouMean(qualifier, same...)
	}
	if habit := methodHabits(name); habit != "" && operand != nil && isTensor(s.typeOf(operand)) {
		return didYouMean("", fmt.Sprintf(habit, types.ExprString(operand)))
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
	if hint := libraryHint(name); hint != "" && s.mayMeanLibrary() {
		return hint
	}
	if similar := nearest(name, names, len(name)/3); len(similar) > 0 {
		return didYouMean(qualifier, similar...)
	}
	if operand == nil && s.isCalled() {
		return didYouMean("ops.", nearest(name, namesOf(exports(modulePath+"/ops")), len(name)/3)...)
	}
	return ""
}

// mayMeanLibrary tells the name of an op from that of a variable, such as sum, or of some other value's method.
func (s site) mayMeanLibrary() bool {
	if operand := s.operand(); operand != nil {
		return isTensor(s.typeOf(operand)) || inLibrary(s.meaning(operand))
	}
	return s.isCalled() || s.name.IsExported() || strings.Contains(s.name.Name, "_")
}

// pathHint corrects the path of an import, if the error at the site is about one.
func (s site) pathHint() string {
	for _, spec := range s.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); s.Offset(spec.Path.Pos()) == s.offset && !slices.Contains(engine.Packages(), path) {
			return didYouMean("", append(packagesCalled(path), nearest(path, engine.Packages(), len(path)/4)...)...)
		}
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
	peers := peerNames()[fold(name)]
	for _, pkg := range library {
		for _, obj := range exports(modulePath + "/" + pkg) {
			// torch.tensor is a function, so it means ragged.Of rather than the type ragged.Tensor.
			if _, function := obj.(*types.Func); obj.Name() == name || fold(obj.Name()) == fold(name) && (function || peers == "") {
				return didYouMean("", qualified(obj))
			}
		}
	}
	if peers == "" {
		return ""
	}
	return didYouMean("", peers)
}

// fold makes the spellings of one name equal: snake_case, CamelCase and lower case.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func namesOf(objects []types.Object) []string {
	names := make([]string, len(objects))
	for i, obj := range objects {
		names[i] = obj.Name()
	}
	return names
}

// nearest returns the names that are fewest edits from name, and no more than limit.
func nearest(name string, names []string, limit int) []string {
	var best []string
	for _, other := range names {
		distance := edits(fold(name), fold(other), limit)
		if distance > limit {
			continue
		}
		if distance < limit {
			best, limit = nil, distance
		}
		best = append(best, other)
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

func didYouMean(qualifier string, names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "did you mean " + qualifier + strings.Join(names, " or "+qualifier) + "?"
}
