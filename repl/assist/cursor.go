package assist

import (
	"go/token"
	"strings"
	"unicode"

	"github.com/tensorrepl/tensorrepl/repl/internal/lex"
)

// cursor is a place in code, as far as its tokens tell.
type cursor struct {
	lex.Nesting // of the tokens before the word
	code        string
	at          int
	start, end  int         // the word at the cursor; in a string, its content up to the cursor
	within      token.Token // IDENT, for a word that may be empty; STRING; or ILLEGAL where no name can stand
}

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func locate(code string, at int) cursor {
	at = min(max(at, 0), len(code))
	c := cursor{code: code, at: at, start: at, within: token.IDENT}
	c.end = len(code) - len(strings.TrimLeftFunc(code[at:], inName))
	for t := range lex.Tokens(code[:at]) {
		switch {
		case t.Start == at:
		case t.End < at:
			c.Add(t)
		case t.Kind == token.IDENT || t.Kind.IsKeyword():
			c.start = t.Start
			return c
		case t.Kind == token.STRING && t.Unclosed:
			c.start, c.end, c.within = t.Start+1, at, t.Kind
			return c
		case t.Kind.IsLiteral(), t.Kind == token.COMMENT && (t.Unclosed || code[t.Start+1] == '/'):
			c.within = token.ILLEGAL
			return c
		default:
			c.Add(t)
		}
	}
	return c
}

// prefix returns the part of the word before the cursor.
func (c cursor) prefix() string { return c.code[c.start:c.at] }
