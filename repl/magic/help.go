package magic

import (
	"fmt"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

const introduction = `Type Go. The last expression of a cell shows its value, and names last from cell to cell.
ragged, ops, visual, devices, tensorio, display, mat, fmt and math need no import. Try:

  x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
  visual.Reorder(x, ops.Rank(x, 0))
`

func overview() string {
	rows := [][]string{
		{"?NAME", "show the documentation of a name: ?ops, ?ops.Gather"},
		{"!COMMAND", "run a shell command; $COMMAND does the same"},
	}
	for _, c := range commands() {
		if c.summary != "" {
			rows = append(rows, []string{c.usage(), c.summary})
		}
	}
	return introduction + "\n" + table(rows)
}

func help(c *call) error {
	if c.Argument != "" {
		return document(c)
	}
	c.printf("%s", overview())
	return nil
}

// Doc documents the command with a name, which may have its percent signs.
func Doc(name string) (display.Data, bool) {
	c, _ := find(strings.TrimLeft(name, "%"))
	if c.summary == "" {
		return display.Data{}, false
	}
	return display.MakeData(display.MIMETypeText, c.usage()+"\n"+c.summary), true
}

func document(c *call) error {
	name := strings.Trim(c.Argument, "? ")
	doc, found := display.MakeData(display.MIMETypeText, strings.TrimSpace(overview())), true
	if name != "" {
		if doc, found = c.session.Inspect(name, len(name), c.cell.Medium); !found {
			doc, found = Doc(name)
		}
	}
	if !found {
		return fmt.Errorf("nothing is called %s%s", printable(name), c.hints(name))
	}
	c.out.Display(doc, false)
	return nil
}

// hints returns what the session would advise about the last name in a selector, a line each.
func (c *call) hints(selector string) (lines string) {
	for _, hint := range c.session.Hints(selector, strings.LastIndexByte(selector, '.')+1) {
		lines += "\n" + hint
	}
	return lines
}
