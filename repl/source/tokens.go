package source

import (
	"go/token"
	"iter"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/internal/lex"
)

type lexeme struct {
	kind   token.Token
	offset int
	depth  int // brackets open around it
}

type tokenList struct {
	list  []lexeme
	open  int // brackets never closed
	stray int // offset of the first bracket that closes nothing, or -1
}

func scan(code string) tokenList {
	tokens := tokenList{stray: -1}
	for t := range lex.Tokens(code) {
		switch t.Kind {
		case token.COMMENT:
			continue
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if tokens.open > 0 {
				tokens.open--
			} else if tokens.stray < 0 {
				tokens.stray = t.Start
			}
		}
		tokens.list = append(tokens.list, lexeme{t.Kind, t.Start, tokens.open})
		if t.Kind == token.LPAREN || t.Kind == token.LBRACK || t.Kind == token.LBRACE {
			tokens.open++
		}
	}
	return tokens
}

// unclosed describes the innermost bracket that is still open, if any.
func (t tokenList) unclosed() string {
	for i := len(t.list) - 1; i >= 0; i-- {
		if t.list[i].depth < t.open {
			return ": " + t.list[i].kind.String() + " is not closed"
		}
	}
	return ""
}

// declarations yields the byte range of each import, constant, type, function and method outside any bracket.
func (t tokenList) declarations(size int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for rest := t.list; len(rest) > 0; {
			n, end := 0, size
			for n < len(rest) && (rest[n].kind != token.SEMICOLON || rest[n].depth > 0) {
				n++
			}
			if n < len(rest) {
				end = min(rest[n].offset+1, size)
			}
			if declares(rest[:n]) && !yield(rest[0].offset, end) {
				return
			}
			rest = rest[min(n+1, len(rest)):]
		}
	}
}

func declares(item []lexeme) bool {
	var outer []token.Token
	for _, l := range item {
		if l.depth == 0 && len(outer) < 5 {
			outer = append(outer, l.kind)
		}
	}
	if len(outer) == 0 {
		return false
	}
	if outer[0] != token.FUNC {
		return outer[0] == token.IMPORT || outer[0] == token.CONST || outer[0] == token.TYPE
	}
	// A function literal has no name, and its result type is never followed by a parenthesis.
	function := len(outer) > 1 && outer[1] == token.IDENT
	method := len(outer) == 5 && outer[3] == token.IDENT && outer[4] == token.LPAREN
	return function || method
}

// Readiness says whether code is a whole cell, the start of one, or neither.
func Readiness(code string) repl.Readiness {
	_, err := Parse(token.NewFileSet(), repl.Cell{Code: code})
	var progress lex.Progress
	progress.Read(code)
	switch {
	case err == nil:
		return repl.Readiness{Status: repl.Complete}
	case progress.InText():
		return repl.Readiness{Status: repl.Incomplete}
	case progress.Unfinished() && scan(code).stray < 0:
		// An error inside an open bracket waits until it is closed, so that a pasted block fails as one.
		if typed := strings.TrimSpace(code); strings.Contains(typed, "\n") || err.Place.Offset >= len(typed) {
			return repl.Readiness{Status: repl.Incomplete, Indent: strings.Repeat("\t", max(len(progress.Open), 1))}
		}
	}
	return repl.Readiness{Status: repl.Invalid}
}
