package pretty

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

const indentStep = "  "

// node is a word, or elements between brackets.
type node struct {
	open     string // all of a word
	elements []node
	close    string
}

func (n node) after(label string) node {
	n.open = label + n.open
	return n
}

func (n node) flat() string {
	parts := make([]string, len(n.elements))
	for i, element := range n.elements {
		parts[i] = element.flat()
	}
	return n.open + strings.Join(parts, " ") + n.close
}

func layOut(n node, width int) string { return strings.Join(n.lines(width), "\n") }

// lines breaks a node that is too wide. The words of a slice fill their lines; anything else starts its own.
func (n node) lines(width int) []string {
	if flat := n.flat(); len(n.elements) == 0 || uniseg.StringWidth(flat) <= width {
		return []string{flat}
	}
	fill := strings.HasSuffix(n.open, "[") && !slices.ContainsFunc(n.elements, func(e node) bool { return e.close != "" })
	lines := []string{n.open}
	for i, element := range n.elements {
		if last := &lines[len(lines)-1]; fill && i > 0 && uniseg.StringWidth(*last+" "+element.open) <= width {
			*last += " " + element.open
			continue
		}
		for _, line := range element.lines(width - len(indentStep)) {
			lines = append(lines, indentStep+line)
		}
	}
	return append(lines, n.close)
}
