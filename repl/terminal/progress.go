package terminal

import (
	"go/token"

	"github.com/tensorrepl/tensorrepl/repl/internal/lex"
)

// progress follows Go line by line to find where a cell may end. It goes by tokens, not by the parser's
// verdict, so that a mistake inside a block cannot make the rest of the block run as cells of their own.
type progress struct {
	lex.Nesting
	within string // what opened the raw string or comment that the last line ended in
}

func (p *progress) add(text string) {
	text, p.within = p.within+text, ""
	for t := range lex.Tokens(text) {
		switch {
		case t.Unclosed && t.Kind == token.COMMENT:
			p.within = "/*"
		case t.Unclosed && text[t.Start] == '`':
			p.within = "`"
			return
		}
		p.Add(t)
	}
}

func (p *progress) unfinished() bool {
	return p.within != "" || len(p.Open) > 0 || p.Last != token.SEMICOLON && p.Last != token.ILLEGAL
}
