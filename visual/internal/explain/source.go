package explain

import (
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tensorrepl/tensorrepl/internal/trace"
)

var files sync.Map // the lines of the program's own source files, by name

// place returns "file:line" for a site, or nothing if it is not known.
func place(site trace.Site) string {
	if site.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(site.File), site.Line)
}

// code returns the line of a site, or nothing if its file is gone.
func code(site trace.Site) string {
	if site.Text != "" || site.File == "" {
		return site.Text
	}
	found, ok := files.Load(site.File)
	if !ok {
		content, _ := os.ReadFile(site.File)
		found, _ = files.LoadOrStore(site.File, strings.Split(string(content), "\n"))
	}
	if lines := found.([]string); site.Line <= len(lines) {
		return lines[site.Line-1]
	}
	return ""
}

// spelled returns a call's arguments, with each tensor or list named as the user knows it: as the variable
// that was passed, or else as "#3" if it is the result of step 3.
func (r *Run) spelled(call *trace.Call) []trace.Value {
	arguments, words := slices.Clone(call.In), argumentsOf(call)
	named := map[string]any{}
	for i, v := range arguments {
		if len(v.Columns) == 0 {
			continue
		}
		if maker := r.makers[v.Value]; len(words) == len(arguments) && words[i] != "" {
			v.Name = words[i]
		} else if maker != nil && r.numbers[maker] < r.numbers[call] {
			v.Name = fmt.Sprint("#", r.numbers[maker])
		}
		if other, taken := named[v.Name]; taken && other != v.Value {
			return call.In
		}
		arguments[i], named[v.Name] = v, v.Value
	}
	return arguments
}

// argumentsOf returns, for each argument of a call, its text if it is a name and otherwise nothing.
// It returns nil unless the call's line has just one call of that op, and all of it up to a function literal.
func argumentsOf(call *trace.Call) (words []string) {
	line := code(call.Site)
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(line)), []byte(line), nil, 0)
	var recent [3]string // the last tokens
	depth, length, calls, literal := 0, 0, 0, false
	for {
		_, kind, text := s.Scan()
		if kind != token.IDENT {
			text = kind.String()
		}
		switch {
		case kind == token.EOF && calls == 1 && depth == 0:
			return words
		case kind == token.EOF && calls == 1 && literal && len(words) < len(call.In):
			return append(words, make([]string, len(call.In)-len(words))...)
		case kind == token.EOF:
			return nil
		case kind == token.LPAREN && recent == [...]string{"ops", ".", call.Name}:
			calls, depth = calls+1, 1
		case depth == 1 && (kind == token.COMMA || kind == token.RPAREN):
			word := recent[2]
			if length != 1 || !token.IsIdentifier(word) {
				word = ""
			}
			if words, length = append(words, word), 0; kind == token.RPAREN {
				depth = 0
			}
		case depth > 0:
			literal = literal || kind == token.FUNC && length == 0
			length++
			depth += strings.Count("([{", text) - strings.Count(")]}", text)
		}
		recent = [...]string{recent[1], recent[2], text}
	}
}
