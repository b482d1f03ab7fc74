package notebook

import (
	"go/scanner"
	"go/token"
	"html/template"
	"strings"
)

// highlight escapes Go code, and marks its keywords, literals and comments.
func highlight(code string) template.HTML {
	code = strings.ReplaceAll(code, "\r", "") // the scanner leaves these out of the text that it returns
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), nil, scanner.ScanComments)
	var marked strings.Builder
	done := 0
	for pos, tok, text := s.Scan(); tok != token.EOF; pos, tok, text = s.Scan() {
		if class := tokenClass(tok); class != "" {
			start := file.Offset(pos)
			marked.WriteString(template.HTMLEscapeString(code[done:start]))
			marked.WriteString(`<span class="` + class + `">` + template.HTMLEscapeString(text) + `</span>`)
			done = start + len(text)
		}
	}
	return template.HTML(marked.String() + template.HTMLEscapeString(code[done:]))
}

func tokenClass(tok token.Token) string {
	switch {
	case tok.IsKeyword():
		return "keyword"
	case tok == token.COMMENT:
		return "comment"
	case tok == token.STRING || tok == token.CHAR:
		return "string"
	case tok.IsLiteral() && tok != token.IDENT:
		return "number"
	}
	return ""
}
