package program

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// text is a cell's code with edits.
type text struct {
	*engine.Analysis
	edits []edit // in order, and apart
}

type edit struct {
	start, end int
	with       string
}

// newText returns a cell's code with the program's names in it.
func (n *names) newText(a *engine.Analysis) *text {
	t := &text{Analysis: a}
	for name, selected := range identifiers(a) {
		if object := a.Info.ObjectOf(name); object != nil && name.Name != "_" && name.Name != "init" {
			if renamed := n.of(a, object, selected); renamed != "" && renamed != name.Name {
				t.replaceNode(name, renamed)
			}
		}
	}
	return t
}

// span measures a node from its last byte, since the position after that may belong to no part of the cell.
func (t *text) span(node ast.Node) (start, end int) {
	return t.Offset(node.Pos()), t.Offset(node.End()-1) + 1
}

// within returns the range of the edits that start between two offsets.
func (t *text) within(start, end int) (first, last int) {
	byStart := func(e edit, offset int) int { return e.start - offset }
	first, _ = slices.BinarySearchFunc(t.edits, start, byStart)
	last, _ = slices.BinarySearchFunc(t.edits, end, byStart)
	return first, last
}

// replace supersedes the edits within the range.
func (t *text) replace(start, end int, with string) {
	first, last := t.within(start, end)
	t.edits = slices.Replace(t.edits, first, last, edit{start, end, with})
}

func (t *text) replaceNode(node ast.Node, with string) {
	start, end := t.span(node)
	t.replace(start, end, with)
}

func (t *text) of(node ast.Node) string { return t.between(t.span(node)) }

func (t *text) between(start, end int) string {
	var out strings.Builder
	first, last := t.within(start, end)
	for _, e := range t.edits[first:last] {
		out.WriteString(t.Code[start:e.start] + e.with)
		start = e.end
	}
	return out.String() + t.Code[start:end]
}
