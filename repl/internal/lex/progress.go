package lex

import "go/token"

// Progress follows Go line by line to find where a cell may end. It goes by tokens, not by the parser's
// verdict, so that a mistake inside a block cannot make the rest of the block run as cells of their own.
type Progress struct {
	Nesting
	within string // what opened the raw string or comment that the last line ended in
}

// Read takes the next lines.
func (p *Progress) Read(text string) {
	text, p.within = p.within+text, ""
	for t := range Tokens(text) {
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

// InText reports whether the last line ended in a raw string or a comment.
func (p *Progress) InText() bool { return p.within != "" }

// Unfinished reports whether the code carries on to another line.
func (p *Progress) Unfinished() bool {
	return p.InText() || len(p.Open) > 0 || p.Last != token.SEMICOLON && p.Last != token.ILLEGAL
}
