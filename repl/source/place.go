// Package source parses cells, which mix imports, declarations and statements, and names places in them.
//
// It is not for other programs to import: its names may change in any release.
package source

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/tensorrepl/tensorrepl/repl"
)

// Place is a byte of a cell. Its Cell is nil for code that the user did not write.
type Place struct {
	Cell   *repl.Cell
	Offset int
}

// Line returns the number of the place's line in the file or cell.
func (p Place) Line() int { return p.Cell.Line + 1 + strings.Count(p.Cell.Code[:p.Offset], "\n") }

func (p Place) lineStart() int { return strings.LastIndexByte(p.Cell.Code[:p.Offset], '\n') + 1 }

// Text returns the place's line.
func (p Place) Text() string {
	text, _, _ := strings.Cut(p.Cell.Code[p.lineStart():], "\n")
	return strings.TrimRightFunc(text, unicode.IsSpace)
}

// StartOfLine returns the place of the first character on p's line that is not a space.
func (p Place) StartOfLine() Place {
	start := p.lineStart()
	return Place{p.Cell, p.Offset - len(strings.TrimLeft(p.Cell.Code[start:p.Offset], " \t"))}
}

// StartOfCall moves a place from a call's parenthesis to the name before it.
func (p Place) StartOfCall() Place {
	if code := p.Cell.Code; strings.HasPrefix(code[p.Offset:], "(") {
		inName := func(r rune) bool { return r == '.' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
		name := code[len(strings.TrimRightFunc(code[:p.Offset], inName)):p.Offset]
		p.Offset -= len(strings.TrimPrefix(name, "."))
	}
	return p
}

// Column returns the place's byte on its line, from 1.
func (p Place) Column() int { return p.Offset - p.lineStart() + 1 }

// String returns "name:line:column".
func (p Place) String() string {
	return fmt.Sprintf("%s:%d:%d", p.Cell.Name, p.Line(), p.Column())
}

// Excerpt returns the place's line and a caret under it, both indented. A long line is cut around the place.
func (p Place) Excerpt() []string {
	const indent, reach = "    ", 100
	start := p.StartOfLine().Offset
	end := max(p.lineStart()+len(p.Text()), p.Offset)
	before, after := []rune(p.Cell.Code[start:p.Offset]), []rune(p.Cell.Code[p.Offset:end])
	if len(before) > reach {
		before = append([]rune{'…'}, before[len(before)-reach:]...)
	}
	if len(after) > reach {
		after = append(after[:reach], '…')
	}
	left := printable(before)
	return []string{indent + left + printable(after), indent + strings.Repeat(" ", uniseg.StringWidth(left)) + "^"}
}

func printable(text []rune) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, string(text))
}

// Error is a reason to refuse a cell.
type Error struct {
	Place   Place
	Message string
}

func (e *Error) Error() string {
	if e.Place.Cell == nil {
		return e.Message
	}
	return e.Place.String() + ": " + e.Message
}
