package lex

import "go/token"

// Bracket is an opening bracket that has not been closed.
type Bracket struct {
	Token
	After  token.Token // the kind of the token before it
	Commas int         // those directly inside it so far
}

// Closer returns the text that closes the bracket.
func (b Bracket) Closer() string {
	switch b.Kind {
	case token.LPAREN:
		return ")"
	case token.LBRACK:
		return "]"
	}
	return "}"
}

// Nesting follows the brackets in a stream of tokens.
type Nesting struct {
	Open []Bracket   // outermost first
	Last token.Token // the kind of the latest token that is no comment
}

// Add takes the next token. Brackets that do not match are left for the parser to report.
func (n *Nesting) Add(t Token) {
	switch t.Kind {
	case token.COMMENT:
		return
	case token.LPAREN, token.LBRACK, token.LBRACE:
		n.Open = append(n.Open, Bracket{Token: t, After: n.Last})
	case token.RPAREN, token.RBRACK, token.RBRACE:
		n.close(t.Kind.String())
	case token.COMMA:
		if len(n.Open) > 0 {
			n.Open[len(n.Open)-1].Commas++
		}
	case token.SEMICOLON:
		// No statement ends inside a call or an index, so their brackets were left open by mistake.
		for len(n.Open) > 0 && !n.Open[len(n.Open)-1].holdsStatements() && t.Start == t.End {
			n.Open = n.Open[:len(n.Open)-1]
		}
	}
	n.Last = t.Kind
}

// close ends the innermost bracket that closer matches, but never looks beyond a brace.
func (n *Nesting) close(closer string) {
	for i := len(n.Open) - 1; i >= 0; i-- {
		if n.Open[i].Closer() == closer {
			n.Open = n.Open[:i]
			return
		}
		if n.Open[i].Kind == token.LBRACE {
			return
		}
	}
}

func (b Bracket) holdsStatements() bool {
	switch b.After {
	case token.IMPORT, token.CONST, token.VAR, token.TYPE:
		return true
	}
	return b.Kind == token.LBRACE
}
