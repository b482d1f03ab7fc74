package program

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/repl/internal/lex"
)

// cell is the writer at work on one cell.
type cell struct {
	*writer
	*engine.Analysis
	text          *text
	before, inits []string // statements that run ahead of the cell's own
	entry         string   // the call of main, if the cell is a program
}

// removeHeader takes out the imports, which the program has once for all cells.
func (c *cell) removeHeader() {
	for _, spec := range c.Imports {
		if spec.Name != nil && spec.Name.Name == "_" {
			c.imports[importKey{strings.Trim(spec.Path.Value, "\"`"), "_"}] = "_"
		}
	}
	start, grouped := -1, false
	for t := range lex.Tokens(c.Code) {
		switch {
		case t.Kind == token.IMPORT:
			start, grouped = t.Start, false
		case start < 0:
		case t.Kind == token.LPAREN:
			grouped = true
		case t.Kind == token.RPAREN || t.Kind == token.STRING && !grouped:
			c.text.replace(start, t.End, "")
			start = -1
		}
	}
}

func (c *cell) addDecl(decl ast.Decl) {
	var keep bool
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		keep = c.addFunction(decl)
	case *ast.GenDecl:
		keep = c.addSpecs(decl)
	}
	start, end := c.text.span(decl)
	if start = commentStart(c.Code, start); keep {
		c.decls = append(c.decls, c.text.between(start, end))
	}
	c.text.replace(start, end, "")
}

// commentStart extends a declaration upwards over its doc comment.
func commentStart(code string, start int) int {
	for {
		above, ok := strings.CutSuffix(strings.TrimRight(code[:start], " \t"), "\n")
		line := strings.LastIndexByte(above, '\n') + 1
		if !ok || !strings.HasPrefix(strings.TrimSpace(above[line:]), "//") {
			return start
		}
		start = line
	}
}

// functionKey is the same for the declarations of a function or method that replace one another.
func functionKey(a *engine.Analysis, decl *ast.FuncDecl) string {
	if decl.Recv != nil {
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return fmt.Sprint(identity(a, receiver), ".", decl.Name.Name)
			}
		}
	}
	if id := identity(a, decl.Name); id != 0 {
		return fmt.Sprint(id)
	}
	return fmt.Sprintf("%p", decl) // init and _ replace nothing
}

// addFunction reports whether the declaration belongs at the top level. A function with several versions becomes
// a variable, so that earlier callers follow it from one to the next.
func (c *cell) addFunction(decl *ast.FuncDecl) (keep bool) {
	key, name := functionKey(c.Analysis, decl), c.text.of(decl.Name)
	if decl.Recv == nil && decl.Name.Name == "init" {
		name = c.unique("init")
		c.text.replaceNode(decl.Name, name)
		c.inits = append(c.inits, name+"()")
		return true
	}
	if decl.Recv == nil && decl.Name.Name == "main" && c.Program {
		c.entry = name + "()"
	}
	versions := c.versions[key]
	if id := identity(c.Analysis, decl.Name); len(versions) > 1 && decl.Recv == nil && decl.Type.TypeParams == nil {
		if !c.declared[id] {
			c.declared[id] = true
			c.globals = append(c.globals, name+" "+c.typeOf(decl.Name))
		}
		_, end := c.text.span(decl)
		c.before = slices.Insert(c.before, 0, name+" = func"+c.text.between(c.Offset(decl.Type.Params.Pos()), end))
		return false
	}
	if len(versions) > 1 {
		c.note(decl.Name.Name + " was changed along the way, and the program has only its last version")
	}
	if keep = len(versions) > 0 && versions[len(versions)-1] == c.text.of(decl); keep {
		delete(c.versions, key)
	}
	return keep
}

// addSpecs blanks the names in a top-level declaration that the program has already, and reports whether any is left.
func (c *cell) addSpecs(decl *ast.GenDecl) (keep bool) {
	for _, spec := range decl.Specs {
		var declared []*ast.Ident
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			declared = []*ast.Ident{spec.Name}
		case *ast.ValueSpec:
			if declared = spec.Names; decl.Tok == token.VAR && c.mustAssign(declared, false) {
				c.before = append(c.before, c.assignment(spec))
				c.text.replaceNode(spec, "_ struct{}")
				continue
			}
		}
		for _, name := range declared {
			if id := identity(c.Analysis, name); id != 0 && c.declared[id] {
				c.text.replaceNode(name, "_")
			} else {
				c.declared[id], keep = true, true
			}
		}
	}
	return keep
}

func (c *cell) addStatement(statement ast.Stmt, last bool) {
	switch statement := statement.(type) {
	case *ast.LabeledStmt:
		c.addStatement(statement.Stmt, false)
	case *ast.DeclStmt:
		c.addVariables(statement.Decl.(*ast.GenDecl))
	case *ast.ExprStmt:
		if last && c.worthShowing(statement.X) {
			c.showValue(statement.X)
		}
	case *ast.AssignStmt:
		if statement.Tok == token.DEFINE {
			c.addDefinition(statement)
		} else if operator := c.Offset(statement.TokPos); last && statement.Tok == token.ASSIGN && !strings.HasPrefix(c.Code[operator:], "=") {
			c.showValue(statement.Rhs[0]) // the engine supplied the "_ ="
		}
	}
}

func (c *cell) addDefinition(statement *ast.AssignStmt) {
	var defined []*ast.Ident
	for _, name := range statement.Lhs {
		defined = append(defined, name.(*ast.Ident))
	}
	if c.mustAssign(defined, true) {
		operator := c.Offset(statement.TokPos)
		c.text.replace(operator, operator+len(":="), "=")
		c.text.replaceNode(statement, c.declare(defined)+c.text.of(statement))
	}
	c.markDeclared(defined)
}

func (c *cell) addVariables(decl *ast.GenDecl) {
	var lines []string
	changed := false
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok {
			return
		}
		if c.mustAssign(spec.Names, true) {
			lines, changed = append(lines, c.assignment(spec)), true
		} else {
			lines = append(lines, "var "+c.text.of(spec))
			c.markDeclared(spec.Names)
		}
	}
	if changed {
		c.text.replaceNode(decl, strings.Join(lines, "\n"))
	}
}

// mustAssign reports whether a declaration of variables cannot stand as it is, in main or at the top level.
func (c *cell) mustAssign(variables []*ast.Ident, inMain bool) bool {
	return slices.ContainsFunc(variables, func(name *ast.Ident) bool {
		id := identity(c.Analysis, name)
		return id != 0 && (c.declared[id] || inMain && c.global[id])
	})
}

func (c *cell) markDeclared(variables []*ast.Ident) {
	for _, name := range variables {
		c.declared[identity(c.Analysis, name)] = true
	}
}

// declare declares those variables that are new, and returns the lines that belong in main.
func (c *cell) declare(variables []*ast.Ident) (lines string) {
	for _, name := range variables {
		id := identity(c.Analysis, name)
		if id == 0 || c.declared[id] {
			continue
		}
		c.declared[id] = true
		if spec := c.text.of(name) + " " + c.typeOf(name); c.global[id] {
			c.globals = append(c.globals, spec)
		} else {
			lines += "var " + spec + "\n"
		}
	}
	return lines
}

// assignment returns statements with the effect of a var specification.
func (c *cell) assignment(spec *ast.ValueSpec) string {
	var targets, values []string
	for _, name := range spec.Names {
		if len(spec.Values) == 0 {
			if !c.declared[identity(c.Analysis, name)] {
				continue
			}
			values = append(values, "*new("+c.text.of(spec.Type)+")")
		}
		targets = append(targets, c.text.of(name))
	}
	for _, value := range spec.Values {
		values = append(values, c.text.of(value))
	}
	lines := c.declare(spec.Names)
	if len(targets) > 0 {
		lines += strings.Join(targets, ", ") + " = " + strings.Join(values, ", ")
	}
	return lines
}

func (c *cell) typeOf(name *ast.Ident) string {
	return c.typeText(c.Analysis, c.Info.ObjectOf(name).Type())
}

// worthShowing is false for a call with no result, and for the count of bytes that a print or a write returns.
func (c *cell) worthShowing(final ast.Expr) bool {
	call, ok := ast.Unparen(final).(*ast.CallExpr)
	if !ok {
		return true
	}
	results, several := c.Info.TypeOf(call).(*types.Tuple)
	if !several {
		return !c.Info.Types[call].IsVoid()
	}
	callee := typeutil.Callee(c.Info, call)
	prints := callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "fmt" && strings.Contains(callee.Name(), "rint")
	return results.Len() > 0 && !prints
}

func (c *cell) showValue(final ast.Expr) {
	if c.show == "" {
		c.show = c.unique("showValues")
	}
	c.text.replaceNode(final, c.show+"("+c.text.of(final)+")")
}
