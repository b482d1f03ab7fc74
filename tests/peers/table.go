package main

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	//go:embed inputs.txt
	inputsText string
	//go:embed cases.txt
	casesText string
)

// An entry is an input, an operand or a case: a name for a Go expression, and the indented lines under it.
type entry struct {
	name, code string
	lines      []line
	cotangent  *entry // of a gradient case
}

type line struct{ key, text string }

type table struct{ inputs, operands, cases []*entry }

var (
	peers      = []string{"NumPy", "PyTorch", "Arrow", "TensorFlow", "Awkward"}
	heading    = regexp.MustCompile(`^(input )?([\w-]+)(:| :=) (.+)$`)
	identifier = regexp.MustCompile(`"[^"]*"|\.\w+|\w+[=(]?`) // with what marks a string, a member, a keyword or a call
)

func readTable() (*table, error) {
	var t table
	var last *entry
	for text := range strings.Lines(inputsText + casesText) {
		text = strings.TrimRight(text, "\r\n")
		switch parts := heading.FindStringSubmatch(text); {
		case text == "" || text[0] == '#':
		case text[0] == '\t':
			key, rest, _ := strings.Cut(text[1:], " ")
			if !slices.Contains(peers, key) && !slices.Contains([]string{"has", "needs", "on", "core", "gradient", "unchecked"}, key) {
				return nil, fmt.Errorf("%s has an unknown line %q", last.name, key)
			}
			last.lines = append(last.lines, line{key, strings.TrimSpace(rest)})
		case parts == nil:
			return nil, fmt.Errorf("cannot read %q", text)
		default:
			last = &entry{name: parts[2], code: parts[4]}
			switch {
			case parts[1] != "":
				t.inputs = append(t.inputs, last)
			case parts[3] == ":":
				t.cases = append(t.cases, last)
			default:
				t.operands = append(t.operands, last)
			}
		}
	}
	for _, c := range t.cases {
		if _, ok := c.find("gradient"); ok {
			t.cases = append(t.cases, c.gradient())
		}
	}
	return &t, nil
}

func (e *entry) find(key string) (text string, ok bool) {
	if i := slices.IndexFunc(e.lines, func(l line) bool { return l.key == key }); i >= 0 {
		return e.lines[i].text, true
	}
	return "", false
}

func (e *entry) words(key string) []string {
	text, _ := e.find(key)
	return strings.Fields(text)
}

// gradient derives the case that runs e forward and pulls a cotangent back to x.
func (e *entry) gradient() *entry {
	needs, _ := e.find("needs")
	result := e.code
	if strings.HasPrefix(result, "ops.Scan(") {
		result = "first(" + result + ")"
	}
	g := &entry{
		name:      e.name + "-gradient",
		code:      fmt.Sprintf("ops.VJP(func(x T) T { return %s }, x, cotangent)", result),
		lines:     []line{{"needs", needs + " numbers floats"}},
		cotangent: &entry{name: "cotangent", code: fmt.Sprintf("ops.Cos(%s)", result)},
	}
	for _, l := range e.lines {
		if l.key == "PyTorch" || l.key == "TensorFlow" {
			g.lines = append(g.lines, l)
		}
	}
	return g
}

// operandsOf returns, in order, the operands that some code uses, and those that their definitions use in turn.
func (t *table) operandsOf(c *entry, code string, definition func(*entry) string) []*entry {
	candidates := t.operands
	if c.cotangent != nil {
		candidates = append(slices.Clone(candidates), c.cotangent)
	}
	var used []*entry
	names := identifier.FindAllString(code, -1)
	for _, operand := range slices.Backward(candidates) {
		if slices.Contains(names, operand.name) {
			used = append(used, operand)
			names = append(names, identifier.FindAllString(definition(operand), -1)...)
		}
	}
	slices.Reverse(used)
	return used
}

func goCode(e *entry) string { return e.code }
