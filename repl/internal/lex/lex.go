// Package lex reads Go that is still being typed, and so cannot be parsed yet.
package lex

import (
	"go/scanner"
	"go/token"
	"iter"
	"strings"
	"unicode/utf8"
)

// Token is code[Start:End]. A semicolon that a line's end implies is empty.
type Token struct {
	Kind       token.Token
	Start, End int
	Unclosed   bool // a string, rune or general comment that lacks its end
}

// Tokens returns the tokens of code, comments included.
func Tokens(code string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		var s scanner.Scanner
		unclosed := false
		file := token.NewFileSet().AddFile("", -1, len(code))
		s.Init(file, []byte(code), func(_ token.Position, message string) {
			unclosed = unclosed || strings.HasSuffix(message, "not terminated")
		}, scanner.ScanComments)
		for {
			unclosed = false
			pos, kind, text := s.Scan()
			if kind == token.EOF {
				return
			}
			start := file.Offset(pos)
			if !yield(Token{kind, start, start + length(code[start:], kind, text), unclosed}) {
				return
			}
		}
	}
}

// length measures the token at the start of rest. The scanner's own text drops carriage returns and mends bad UTF-8.
func length(rest string, kind token.Token, text string) int {
	through := func(opener, closer string) int {
		if inner, _, closed := strings.Cut(rest[len(opener):], closer); closed {
			return len(opener) + len(inner) + len(closer)
		}
		return len(rest)
	}
	switch {
	case text == "":
		return len(kind.String())
	case kind == token.ILLEGAL:
		_, size := utf8.DecodeRuneInString(rest)
		return size
	case text == "\n":
		return 0
	case text[0] == '`':
		return through("`", "`")
	case strings.HasPrefix(text, "/*"):
		return through("/*", "*/")
	case kind == token.COMMENT:
		line, _, _ := strings.Cut(rest, "\n")
		return len(line)
	}
	return len(text)
}

// IsCommand reports whether code is a command to the REPL or the shell, and not Go.
func IsCommand(code string) bool {
	code = strings.TrimSpace(code)
	return code != "" && strings.ContainsRune("%!$?", rune(code[0]))
}
