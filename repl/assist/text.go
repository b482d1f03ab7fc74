package assist

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/repl/magic"
)

// completeText completes inside a string: an import path, a record's field, or else a file's path.
func (a *Assistant) completeText(c cursor) []repl.Candidate {
	var candidates []repl.Candidate
	if c.inImport() {
		for _, path := range engine.Packages() {
			candidates = append(candidates, repl.Candidate{Text: path, Kind: "module"})
		}
	} else if receiver, s, ok := a.fieldReceiver(c); ok {
		candidates = a.recordFields(s, receiver)
	} else {
		candidates = magic.CompletePath(c.prefix())
	}
	for i := range candidates {
		if c.code[c.start-1] == '"' {
			quoted := strconv.Quote(candidates[i].Text)
			candidates[i].Text = quoted[1 : len(quoted)-1]
		}
	}
	return matching(candidates, func(c repl.Candidate) string { return c.Text }, c.prefix(), true)
}

func (c cursor) inImport() bool {
	if len(c.Open) > 0 {
		return c.Open[len(c.Open)-1].After == token.IMPORT
	}
	line := c.code[strings.LastIndexAny(c.code[:c.start], "\n;")+1:]
	return strings.HasPrefix(strings.TrimSpace(line), "import")
}

// asArgument returns the cursor with the string around it, quotes and all, as its word.
func (c cursor) asArgument() cursor {
	c.start--
	if content, _, closed := strings.Cut(c.code[c.at:], c.code[c.start:c.start+1]); closed && !strings.Contains(content, "\n") {
		c.end = c.at + len(content) + 1
	}
	return c
}

// fieldReceiver returns x if the cursor is in the string of x.Field("…").
func (a *Assistant) fieldReceiver(c cursor) (ast.Expr, site, bool) {
	s, _ := a.check(c.asArgument(), placeholder)
	if call, ok := s.parent().(*ast.CallExpr); ok {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Field" {
			return method.X, s, true
		}
	}
	return nil, s, false
}
