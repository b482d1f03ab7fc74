package magic

import (
	"go/parser"
	"go/token"
	"iter"
	"strings"
	"unicode"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/repl/internal/lex"
)

// Part is a command, or the Go between two commands. It is made of whole lines of a cell.
type Part struct {
	Text         string // without the last newline
	Offset, Line int    // the bytes and the lines before it
	Sigil        string // "%", "%%", "!", "$" or "?"; empty for Go
	Name         string // of a % command
	Argument     string // what follows the sigil and the name on their line
}

// Split cuts a cell into parts. A command is recognised at the start of any line where a top-level statement
// could start. As "!done" is Go too, isNegation is asked about each line that parses so, given the Go up to its end.
func Split(code string, isNegation func(code string) bool) []Part {
	if name, ok := strings.CutSuffix(strings.TrimSpace(code), "?"); ok && isSelector(strings.TrimSuffix(name, "?")) {
		return []Part{{Text: code, Sigil: "?", Argument: strings.TrimSuffix(name, "?")}}
	}
	var parts []Part
	start, line := 0, 0
	take := func(p Part, end int) {
		p.Text, p.Offset, p.Line = strings.TrimSuffix(code[start:end], "\n"), start, line
		if strings.TrimSpace(p.Text) != "" {
			parts = append(parts, p)
		}
		start, line = end, line+strings.Count(code[start:end], "\n")
	}
	for start < len(code) {
		next := len(code)
		for offset := range statementLines(code[start:]) {
			first := firstLine(code[start+offset:])
			if lex.IsCommand(first) && (!mayNegate(first) || !isNegation(code[start:start+offset+len(first)])) {
				next = start + offset
				break
			}
		}
		if take(Part{}, next); start < len(code) {
			command, length := parseCommand(code[start:])
			take(command, start+length)
		}
	}
	return parts
}

func mayNegate(line string) bool {
	_, err := parser.ParseExpr(line)
	return err == nil
}

func isSelector(text string) bool {
	for name := range strings.SplitSeq(text, ".") {
		if !token.IsIdentifier(name) {
			return false
		}
	}
	return true
}

// firstLine includes the newline.
func firstLine(text string) string {
	for line := range strings.Lines(text) {
		return line
	}
	return ""
}

func sigil(line string) string {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "%%") {
		return "%%"
	}
	return line[:1]
}

// statementLines yields the offset of each line of Go that begins with a top-level statement.
func statementLines(code string) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth, between, previousEnd := 0, true, -1
		for t := range lex.Tokens(code) {
			if t.Start == t.End { // the semicolon that a line's end implies
				between = true
				continue
			}
			if between && depth == 0 {
				gap := min(max(0, previousEnd), t.Start)
				newline := strings.LastIndexByte(code[gap:t.Start], '\n')
				if (newline >= 0 || previousEnd < 0) && !yield(gap+newline+1) {
					return
				}
			}
			switch previousEnd = t.End; t.Kind {
			case token.COMMENT:
				continue
			case token.LPAREN, token.LBRACK, token.LBRACE:
				depth++
			case token.RPAREN, token.RBRACK, token.RBRACE:
				depth = max(0, depth-1)
			}
			between = t.Kind == token.SEMICOLON
		}
	}
}

// parseCommand reads the command at the start of code, and returns how many bytes it takes.
func parseCommand(code string) (p Part, length int) {
	line := firstLine(code)
	p.Sigil, length = sigil(line), len(line)
	if p.Sigil == "!" || p.Sigil == "$" {
		for length < len(code) && continues(code[:length]) {
			length += len(firstLine(code[length:]))
		}
	}
	rest := strings.TrimSpace(code[:length])[len(p.Sigil):]
	if p.Sigil[0] == '%' {
		p.Name = rest[:strings.IndexFunc(rest+" ", unicode.IsSpace)]
	}
	p.Argument = strings.TrimSpace(rest[len(p.Name):])
	if p.Sigil == "%%" || p.takesGo() && p.Argument == "" {
		return p, len(code)
	}
	if p.takesGo() {
		goStart := strings.Index(code, p.Name) + len(p.Name)
		for offset := range statementLines(code[goStart:]) {
			if goStart+offset >= length {
				return p, goStart + offset
			}
		}
		return p, len(code)
	}
	return p, length
}

// continues reports whether a shell command goes on to the next line.
func continues(command string) bool {
	return strings.HasSuffix(strings.TrimRight(command, "\r\n"), `\`)
}

func (p Part) takesGo() bool {
	command, _ := find(p.Name)
	return command.shape == statement
}

// goStart returns the offset in Text from which it is Go, or one past its end if it has none.
func (p Part) goStart() int {
	switch {
	case p.Sigil == "":
		return 0
	case p.Sigil == "?":
		return len(p.Text) - len(strings.TrimLeft(p.Text, "? \t"))
	case !p.takesGo():
		return len(p.Text) + 1
	}
	start := strings.Index(p.Text, p.Name) + len(p.Name)
	if p.Name == "timeit" {
		_, _, length := timeitFlags(p.Text[start:])
		start += length
	}
	return start
}

// InGo reports whether a cursor in Text is in Go, and not at the end of a command's name.
func (p Part) InGo(cursor int) bool {
	return cursor > p.goStart() || cursor == p.goStart() && p.Name == ""
}

// Go returns Text with spaces in place of all that is not Go, so that offsets and columns hold.
func (p Part) Go() string {
	start := min(p.goStart(), len(p.Text))
	return strings.Repeat(" ", start) + p.Text[start:]
}

// In returns the part's Go as a cell of its own, which reports its places as those in cell.
func (p Part) In(cell repl.Cell) repl.Cell {
	cell.Code = p.Go()
	cell.Line += p.Line
	return cell
}

// Readiness says whether code, which may hold commands, can be submitted. A blank line ends a %% command.
func Readiness(code string) repl.Readiness {
	parts := Split(code, func(string) bool { return false })
	if len(parts) == 0 {
		return repl.Readiness{Status: repl.Complete}
	}
	last := parts[len(parts)-1]
	lastLine := code[strings.LastIndexByte(code, '\n')+1:]
	verdict := repl.Readiness{Status: repl.Complete}
	if last.Sigil == "" || last.takesGo() {
		last.Text = code[last.Offset:]
		verdict = engine.IsComplete(last.Go())
	}
	isShell := last.Sigil == "!" || last.Sigil == "$"
	if last.Sigil == "%%" && strings.TrimSpace(lastLine) != "" || isShell && continues(lastLine) {
		verdict.Status = repl.Incomplete
	}
	return verdict
}
