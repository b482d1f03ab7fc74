package source

import (
	"go/scanner"
	"go/token"
	"iter"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
)

type lexeme struct {
	kind   token.Token
	offset int
	depth  int // brackets open around it
}

type tokenList struct {
	list         []lexeme
	open         int  // brackets never closed
	stray        int  // offset of the first bracket that closes nothing, or -1
	unterminated bool // the code ends inside a raw string or a comment
}

func scan(code string) tokenList {
	tokens := tokenList{stray: -1}
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), func(_ token.Position, message string) {
		if message == "raw string literal not terminated" || message == "comment not terminated" {
			tokens.unterminated = true
		}
	}, 0)
	for {
		pos, kind, _ := s.Scan()
		switch kind {
		case token.EOF:
			return tokens
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if tokens.open > 0 {
				tokens.open--
			} else if tokens.stray < 0 {
				tokens.stray = file.Offset(pos)
			}
		}
		tokens.list = append(tokens.list, lexeme{kind, file.Offset(pos), tokens.open})
		if kind == token.LPAREN || kind == token.LBRACK || kind == token.LBRACE {
			tokens.open++
		}
	}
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
	tokens := scan(code)
	switch {
	case err == nil:
		return repl.Readiness{Status: repl.Complete}
	case tokens.unterminated:
		return repl.Readiness{Status: repl.Incomplete}
	case tokens.stray < 0 && (tokens.open > 0 || tokens.dangling()):
		// An error inside an open bracket waits until it is closed, so that a pasted block fails as one.
		if last := strings.LastIndexByte(strings.TrimSpace(code), '\n'); last >= 0 || err.Place.Offset >= len(strings.TrimSpace(code)) {
			return repl.Readiness{Status: repl.Incomplete, Indent: strings.Repeat("\t", max(tokens.open, 1))}
		}
	}
	return repl.Readiness{Status: repl.Invalid}
}

// dangling reports whether the last token, such as an operator or a comma, carries a statement on to the next line.
func (t tokenList) dangling() bool {
	return len(t.list) > 0 && t.list[len(t.list)-1].kind != token.SEMICOLON
}
