package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/repl/internal/lex"
)

// site is a name in checked code.
type site struct {
	*engine.Analysis
	offset int
	name   *ast.Ident
	path   []ast.Node // the nodes around name, innermost first
}

// placeholder stands where a name is yet to be typed.
const placeholder = "_placeholder"

// Code is checked again for each keystroke, so these bound the wait. In a longer cell only the cursor's line is read.
const (
	maxChecked = 64 << 10
	maxNesting = 100
)

// check puts name in place of the cursor's word, mends the code around it, and checks that.
func (a *Assistant) check(c cursor, name string) (site, bool) {
	if len(c.Open) > maxNesting {
		return site{}, false
	}
	for code, offset := range mendings(c, name) {
		if len(code) > maxChecked {
			continue
		}
		if _, err := engine.Parse(code); err == nil {
			return find(a.engine.Analyze(code), offset)
		}
	}
	return site{}, false
}

// mendings returns programs that may parse, best first, each with the offset of name in it:
// all the code, the code up to the cursor, and what of that is on the cursor's line.
func mendings(c cursor, name string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		if !yield(c.code[:c.start]+name+c.code[c.end:], c.start) {
			return
		}
		head := c.code[:c.start]
		for _, head := range []string{head, head[strings.LastIndexByte(head, '\n')+1:]} {
			for ending := range endings(locate(head, len(head)).Open) {
				if !yield(head+name+ending, len(head)) {
					return
				}
			}
		}
	}
}

// endings returns texts that close the open brackets, and perhaps a statement's header.
func endings(open []lex.Bracket) iter.Seq[string] {
	return func(yield func(string) bool) {
		var closers strings.Builder
		var breaks []int // where a statement may end
		for _, bracket := range slices.Backward(open) {
			if bracket.Kind == token.LBRACE {
				breaks = append(breaks, closers.Len())
			}
			closers.WriteString(bracket.Closer())
		}
		all := closers.String()
		breaks = append(breaks, len(all))
		const maxLiteralDepth = 4 // of composite literals in a header
		for _, header := range []string{"", " {}", ":", "; {}", ";; {}", "; true {}", "()"} {
			for _, at := range breaks[:min(len(breaks), maxLiteralDepth)] {
				if !yield(all[:at] + header + all[at:]) {
					return
				}
			}
		}
	}
}

// find returns the site of the name that starts at offset.
func find(analysis *engine.Analysis, offset int) (site, bool) {
	s := site{Analysis: analysis, offset: offset}
	pos := analysis.Pos(offset)
	for _, root := range s.roots() {
		ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && name.Pos() == pos && name.Name != "_" {
				s.name, s.path = name, slices.Clone(stack)
			}
			return true
		})
	}
	slices.Reverse(s.path)
	return s, s.name != nil
}

func (s site) roots() []ast.Node {
	var roots []ast.Node
	for _, decl := range s.Decls {
		roots = append(roots, decl)
	}
	for _, statement := range s.Statements {
		roots = append(roots, statement)
	}
	return roots
}

// nodes returns all of the cell's syntax, each node before those in it.
func (s site) nodes() iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for _, root := range s.roots() {
			for node := range ast.Preorder(root) {
				if !yield(node) {
					return
				}
			}
		}
	}
}

// parent returns the node that holds the name, or nil.
func (s site) parent() ast.Node {
	if len(s.path) == 0 {
		return nil
	}
	return s.path[0]
}

// operand returns x if the name is the one in x.name, and otherwise nil.
func (s site) operand() ast.Expr {
	if selector, ok := s.parent().(*ast.SelectorExpr); ok && selector.Sel == s.name {
		return selector.X
	}
	return nil
}

// calls returns the calls that have the name among their arguments, innermost first, each with that argument's index.
func (s site) calls() iter.Seq2[*ast.CallExpr, int] {
	return func(yield func(*ast.CallExpr, int) bool) {
		var inner ast.Node = s.name
		for _, node := range s.path {
			switch node := node.(type) {
			case *ast.BlockStmt:
				return
			case *ast.CallExpr:
				i := slices.IndexFunc(node.Args, func(arg ast.Expr) bool { return arg == inner })
				if i >= 0 && !yield(node, i) {
					return
				}
			}
			inner = node
		}
	}
}

// meaning returns what a name or a selector stands for, or nil.
func (s site) meaning(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if obj := s.Info.ObjectOf(expr); obj != nil {
			return obj
		}
		return named(s.Visible(s.offset), expr.Name)
	case *ast.SelectorExpr:
		if obj := s.Info.Uses[expr.Sel]; obj != nil {
			return obj
		}
		return named(s.members(expr.X), expr.Sel.Name)
	case *ast.IndexExpr:
		return s.instance(expr.X)
	case *ast.IndexListExpr:
		return s.instance(expr.X)
	}
	return nil
}

// instance returns the generic function that expr names, or nil.
func (s site) instance(expr ast.Expr) types.Object {
	if function, ok := s.meaning(expr).(*types.Func); ok {
		return function
	}
	return nil
}

// typeOf returns the type of expr, or nil. The checker gives none to a call with wrong arguments,
// but its result is known all the same.
func (s site) typeOf(expr ast.Expr) types.Type {
	if t := s.Info.TypeOf(expr); t != nil && t != types.Typ[types.Invalid] {
		return t
	}
	if call, ok := expr.(*ast.CallExpr); ok {
		if signature := s.signature(call); signature != nil && signature.Results().Len() == 1 {
			return signature.Results().At(0).Type()
		}
	} else if obj := s.meaning(expr); obj != nil && obj.Type() != types.Typ[types.Invalid] {
		return obj.Type()
	}
	return nil
}

// signature returns that of the function called, or nil.
func (s site) signature(call *ast.CallExpr) *types.Signature {
	t := s.typeOf(call.Fun)
	if t == nil {
		return nil
	}
	signature, _ := t.Underlying().(*types.Signature)
	return signature
}

func named(objects []types.Object, name string) types.Object {
	if i := slices.IndexFunc(objects, func(obj types.Object) bool { return obj.Name() == name }); i >= 0 {
		return objects[i]
	}
	return nil
}
