package jsoncol

import (
	"bytes"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// parser reads one block of text into columns.
type parser struct {
	text      []byte
	at        int
	line      int
	oneALine  bool // a value may not span lines
	unescaped []byte
}

// parse reads the values in text, which starts on the given line. Like is an earlier block, or nil.
func parse(text []byte, line int, oneALine bool, like *node) *node {
	p := &parser{text: text, line: line, oneALine: oneALine}
	root := &node{like: like}
	for p.skipLines(); p.at < len(text); {
		p.value(root, 0)
		if !p.skipLines() && p.at < len(text) {
			p.expected("the end of the line")
		}
	}
	return root
}

// skipLines skips the space between top-level values, and reports whether a line ended in it.
func (p *parser) skipLines() (ended bool) {
	for ; p.at < len(p.text); p.at++ {
		switch p.text[p.at] {
		case '\n':
			p.line++
			ended = true
		case '\r':
			ended = true
		case ' ', '\t':
		default:
			return ended
		}
	}
	return ended
}

// peek skips space inside a value and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.at < len(p.text) && p.text[p.at] > ' ' {
		return p.text[p.at]
	}
	return p.peekPastSpace()
}

func (p *parser) peekPastSpace() byte {
	for ; p.at < len(p.text); p.at++ {
		switch b := p.text[p.at]; {
		case b == '\n' && !p.oneALine:
			p.line++
		case b != ' ' && b != '\t' && b != '\r':
			return b
		}
	}
	return 0
}

// take skips b if it comes next.
func (p *parser) take(b byte) bool {
	if p.peek() != b {
		return false
	}
	p.at++
	return true
}

// word skips w if it comes next.
func (p *parser) word(w string) bool {
	if end := p.at + len(w); end <= len(p.text) && string(p.text[p.at:end]) == w {
		p.at = end
		return true
	}
	return false
}

func (p *parser) value(c *node, depth int) {
	switch b := p.peek(); {
	case b == '"':
		p.settle(c, text)
		before := len(c.bytes)
		c.bytes = append(c.bytes, p.quoted()...)
		c.words = append(c.words, uint64(len(c.bytes)-before))
	case '0' <= b && b <= '9', b == '-':
		p.number(c)
	case b == '{':
		p.object(c, depth+1)
	case b == '[':
		p.array(c, depth+1)
	case p.word("null"):
		c.padTo(c.count + 1)
		return
	case p.word("true"):
		p.addBoolean(c, 1)
	case p.word("false"):
		p.addBoolean(c, 0)
	case p.word("NaN"):
		p.addFloat(c, math.NaN())
	case p.word("Infinity"):
		p.addFloat(c, math.Inf(1))
	default:
		p.expected("a value")
	}
	c.count++
}

// settle gives a column its kind, or checks the one it has.
func (p *parser) settle(c *node, k kind) {
	if c.kind != k {
		if c.kind != unknown {
			p.fail("%s", c.mixed(k))
		}
		c.begin(k, p.line)
	}
}

// open steps into an array or an object.
func (p *parser) open(c *node, k kind, depth int) {
	if depth > source.MaxDepth {
		p.fail("arrays and objects nest more than %d deep", source.MaxDepth)
	}
	p.settle(c, k)
	p.at++
}

func (p *parser) array(c *node, depth int) {
	p.open(c, list, depth)
	before := c.elements.count
	for more := !p.take(']'); more; more = p.another(']') {
		p.value(c.elements, depth)
	}
	c.words = append(c.words, uint64(c.elements.count-before))
}

func (p *parser) object(c *node, depth int) {
	p.open(c, record, depth)
	position := -1
	for more := !p.take('}'); more; more = p.another('}') {
		if p.peek() != '"' {
			p.expected("a key in double quotes")
		}
		start := p.at
		position = c.field(p.quoted(), position+1)
		field := c.fields[position]
		if field.count > c.count {
			p.at = start
			p.fail("%s appears twice in one object", field.path())
		}
		if !p.take(':') {
			p.expected("a colon")
		}
		field.padTo(c.count)
		p.value(field, depth)
	}
}

// another reads what follows a member of an array or object, and reports whether there is one more.
func (p *parser) another(closer byte) bool {
	if p.take(',') {
		if p.peek() == closer {
			p.fail("JSON allows no comma before %c", closer)
		}
		return true
	}
	if !p.take(closer) {
		p.expected("a comma or " + string(closer))
	}
	return false
}

func (p *parser) expected(what string) {
	rest := p.text[p.at:]
	switch {
	case len(rest) == 0:
		p.fail("the file ends where %s should be: is it cut short?", what)
	case rest[0] == '\n' && p.oneALine:
		p.fail("the line ends where %s should be; JSON Lines has one whole value a line, and values that span lines belong in a .json file", what)
	case rest[0] == '/' || rest[0] == '#':
		p.fail("JSON allows no comments")
	}
	found, _, _ := bytes.Cut(rest[:min(len(rest), 64)], []byte("\n"))
	p.fail("expected %s, found %.16q", what, found)
}

func (p *parser) fail(format string, args ...any) {
	before := p.text[:p.at]
	position := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	panic(&source.Error{Line: p.line, Column: position, Cause: fmt.Errorf(format, args...)})
}
