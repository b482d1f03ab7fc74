package terminal

import (
	"context"
	"errors"
	"go/token"
	"io"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/internal/lex"
)

// nextCell reads the lines of one cell. It reads no further than it must, so a program that
// feeds the REPL a line at a time gets each answer before it sends the next line.
// What is unfinished at the end of the input is a cell too, so that its error is reported.
func (p *Plain) nextCell(ctx context.Context, session repl.Session) (repl.Cell, error) {
	cell := repl.Cell{Name: "input", Medium: p.Medium()}
	var code strings.Builder
	var state lex.Progress
	command, program := false, false
	for {
		p.prompt(code.Len() == 0)
		line, err := p.in.read(ctx, false)
		if errors.Is(err, io.EOF) && code.Len() > 0 {
			break
		} else if err != nil {
			return cell, err
		}
		first := firstToken(line)
		if code.Len() == 0 {
			cell.Line = p.in.count - 1
			command, program = lex.IsCommand(line), first == token.PACKAGE
		} else if program && !state.Unfinished() && !continuesProgram(first) {
			p.in.unread(line)
			break
		}
		code.WriteString(line + "\n")
		if command {
			if session.IsComplete(strings.TrimSuffix(code.String(), "\n")).Status != repl.Incomplete {
				break
			}
		} else if state.Read(line); !program && !state.Unfinished() {
			if firstToken(code.String()) != token.EOF {
				break
			}
			code.Reset() // only comments so far
		}
	}
	cell.Code = strings.TrimSuffix(code.String(), "\n")
	return cell, nil
}

// firstToken returns the kind of the first token that is no comment, or EOF.
func firstToken(code string) token.Token {
	for t := range lex.Tokens(code) {
		if t.Kind != token.COMMENT {
			return t.Kind
		}
	}
	return token.EOF
}

func continuesProgram(first token.Token) bool {
	switch first {
	case token.IMPORT, token.CONST, token.VAR, token.TYPE, token.FUNC, token.EOF:
		return true
	}
	return false
}
