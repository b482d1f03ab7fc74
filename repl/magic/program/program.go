// Package program writes a history of cells as one Go program that does what they did.
//
// Declarations move to the top level and statements into main, as they were typed. What a program may not do
// is rewritten: a name declared again with another type gets a number, one declared again with the same type
// is assigned to, variables that functions use become global, unused ones get a use, and final values are shown.
//
// It is not for other programs to import: its names may change in any release.
package program

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

const displayPath = "github.com/tensorrepl/tensorrepl/visual/display"

// writer gathers the parts of the program.
type writer struct {
	*names
	global   map[int]bool // the variables that cannot be locals of main, by identity
	declared map[int]bool
	versions map[string][]string // the different texts of each function and method

	globals, decls, main []string
	notes                []string
	show                 string // the name of the function that shows final values, once it is needed
}

// Write returns the program, and notes on where it differs from the history.
func Write(e *engine.Engine, history []string) (source string, notes []string) {
	cells := make([]repl.Cell, len(history))
	for i, code := range history {
		cells[i] = repl.Cell{Code: code, Name: "history"}
	}
	accepted := e.Replay(cells)
	w := &writer{names: newNames(accepted), global: map[int]bool{}, declared: map[int]bool{}, versions: map[string][]string{}}
	for _, a := range accepted {
		w.survey(a)
	}
	for _, code := range history {
		if len(accepted) > 0 && accepted[0].Code == code {
			w.addCell(accepted[0])
			accepted = accepted[1:]
			continue
		}
		w.note("code that needs the names of a failed cell is in the program only as a comment")
		w.main = append(w.main, "// "+strings.ReplaceAll(code, "\n", "\n// "))
	}
	source, err := finish(w.assemble())
	if err != nil {
		w.note(fmt.Sprint("the program needs mending before it compiles: ", err))
	}
	return source, w.notes
}

func (w *writer) note(text string) {
	if !slices.Contains(w.notes, text) {
		w.notes = append(w.notes, text)
	}
}

// survey learns what must be known of all cells before the first is written.
func (w *writer) survey(a *engine.Analysis) {
	markGlobal := func(root ast.Node) {
		for node := range ast.Preorder(root) {
			if name, ok := node.(*ast.Ident); ok {
				w.global[identity(a, name)] = true
			}
		}
	}
	for _, decl := range a.Decls {
		markGlobal(decl)
		if function, ok := decl.(*ast.FuncDecl); ok {
			key, text := functionKey(a, function), w.newText(a).of(function)
			if versions := w.versions[key]; len(versions) == 0 || versions[len(versions)-1] != text {
				w.versions[key] = append(versions, text)
			}
		}
	}
	if needsOwnFunction(a) {
		for _, statement := range a.Statements {
			markGlobal(statement)
		}
	}
}

// addCell leaves in main whatever is not a declaration, so that comments and blank lines stay.
func (w *writer) addCell(a *engine.Analysis) {
	c := &cell{writer: w, Analysis: a, text: w.newText(a)}
	for _, decl := range a.Decls {
		c.addDecl(decl)
	}
	for i, statement := range a.Statements {
		c.addStatement(statement, i == len(a.Statements)-1)
	}
	c.removeHeader()
	body := c.entry
	if !a.Program {
		body = strings.TrimSpace(c.text.between(0, len(a.Code)))
	}
	if needsOwnFunction(a) {
		body = "func() {\n" + body + "\n}()"
	}
	if body = strings.TrimSpace(strings.Join(slices.Concat(c.before, c.inits, []string{body}), "\n")); body != "" {
		w.main = append(w.main, body)
	}
}

// needsOwnFunction reports whether a cell's statements have a defer, a return or a label, which all end with the cell.
func needsOwnFunction(a *engine.Analysis) (needs bool) {
	for _, statement := range a.Statements {
		ast.Inspect(statement, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.DeferStmt, *ast.ReturnStmt, *ast.LabeledStmt:
				needs = true
			case *ast.FuncLit:
				return false
			}
			return true
		})
	}
	return needs
}

// paragraphs sets off each cell of several lines with blank ones. The formatter removes those that are doubled.
func paragraphs(cells []string) string {
	var text strings.Builder
	for _, cell := range cells {
		if strings.Contains(cell, "\n") {
			cell = "\n" + cell + "\n"
		}
		text.WriteString(cell + "\n")
	}
	return strings.TrimSpace(text.String()) + "\n"
}

func (w *writer) assemble() string {
	if w.show != "" {
		w.decls = append(w.decls, fmt.Sprintf(`// %s prints the values with which a cell ended.
func %[1]s(values ...interface{}) {
	for _, value := range values {
		if value != nil {
			%s.Display(value)
		}
	}
}`, w.show, w.importName(displayPath, "display")))
	}
	parts := []string{"package main", w.importDecl()}
	if len(w.globals) > 0 {
		parts = append(parts, "var (\n"+strings.Join(w.globals, "\n")+"\n)")
	}
	parts = append(parts, "func main() {\n"+paragraphs(w.main)+"}")
	return strings.Join(append(parts, w.decls...), "\n\n") + "\n"
}
