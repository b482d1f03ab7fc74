package terminal

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/internal/lex"
	"github.com/tensorrepl/tensorrepl/repl/terminal/editor"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// language tells the editor about cells.
type language struct {
	repl.Session
	theme theme
}

// Highlight implements [editor.Language].
func (l language) Highlight(code string) []editor.Span {
	if lex.IsCommand(code) {
		start := len(code) - len(strings.TrimLeft(code, " \t\n"))
		end := start + 1
		if code[start] == '%' {
			end = start + len(strings.Fields(code)[0])
		}
		return []editor.Span{{Start: start, End: end, Style: l.theme.keyword}}
	}
	var spans []editor.Span
	for t := range lex.Tokens(code) {
		if style := l.theme.of(t.Kind, code[t.Start:t.End]); style != "" {
			spans = append(spans, editor.Span{Start: t.Start, End: t.End, Style: style})
		}
	}
	return spans
}

func (t theme) of(kind token.Token, text string) tty.Style {
	switch {
	case kind.IsKeyword():
		return t.keyword
	case kind == token.COMMENT:
		return t.Faint
	case kind == token.STRING, kind == token.CHAR:
		return t.text
	case kind == token.INT, kind == token.FLOAT, kind == token.IMAG:
		return t.number
	case types.Universe.Lookup(text) != nil:
		return t.builtin
	}
	return ""
}

// Unfinished implements [editor.Language].
func (l language) Unfinished(code string) bool {
	if slices.ContainsFunc(strings.Split(code, "\n"), lex.IsCommand) {
		return l.IsComplete(code).Status == repl.Incomplete
	}
	var p lex.Progress
	p.Read(code)
	return p.Unfinished()
}

// Indent implements [editor.Language]: one tab for each earlier line that leaves a bracket open.
func (language) Indent(code string) (string, bool) {
	start := strings.LastIndexByte(code, '\n') + 1
	var p lex.Progress
	if p.Read(code[:start]); p.InText() || strings.HasPrefix(code, "%%") {
		return "", false
	}
	depth := 0
	for i, bracket := range p.Open {
		if i == 0 || strings.Contains(code[p.Open[i-1].Start:bracket.Start], "\n") {
			depth++
		}
	}
	for first := range lex.Tokens(code[start:]) {
		switch first.Kind {
		case token.RBRACE, token.RPAREN, token.RBRACK, token.CASE, token.DEFAULT:
			depth--
		}
		break
	}
	return strings.Repeat("\t", max(depth, 0)), true
}
