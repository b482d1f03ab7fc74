package listing

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The HTML uses only tables, details and inline styles, which an untrusted notebook keeps, and only
// translucent colours, which suit any theme.
const (
	htmlBudget = 40_000 // bytes, which the pages that cells open share
	rowBytes   = 320    // roughly, for judging how many rows such a page can have
	leastRows  = 3
	indent     = 16 // columns that such a page gives up to the table around it

	keepSpaces = "white-space:pre-wrap"
	thinRule   = "1px solid rgba(128,128,128,0.3)"
)

// HTML returns the page for a notebook, as a tree that opens as far as its size allows.
func (p Page) HTML(room Room) string {
	// The classes keep MathJax from reading the text between two dollar signs as a formula.
	const opening = `<div class="tensorrepl-value mathjax_ignore tex2jax_ignore" style="font-family:Menlo,Consolas,monospace;font-size:13px">`
	if len(p.Table.Body) == 0 {
		return opening + "<div>" + p.Title.HTML() + "</div>" + p.body(room, htmlBudget) + "</div>"
	}
	return opening + "<details open><summary>" + p.Title.HTML() + "</summary>" + p.body(room, htmlBudget) + "</details></div>"
}

// body returns all but the title. What the page itself leaves of budget goes to the pages inside it.
func (p Page) body(room Room, budget int) string {
	openable := 0
	closed := p.markup(func(cell Cell) string {
		openable++
		return cell.Text.HTML()
	})
	if openable == 0 {
		return closed
	}
	spare := budget - len(closed)
	return p.markup(func(cell Cell) string {
		share := spare / openable
		openable--
		const opening, middle, closing = "<details><summary>", "</summary>", "</details>"
		inner := Room{Width: max(room.Width-indent, 60), Tree: true}
		for inner.Rows = min(share/rowBytes, room.Rows); inner.Rows >= leastRows; inner.Rows /= 2 {
			allowed := share - len(opening+middle+closing)
			if body := cell.Open(inner).body(inner, allowed); len(body) <= allowed {
				spare -= share - (allowed - len(body))
				return opening + cell.Text.HTML() + middle + body + closing
			}
		}
		return cell.Text.HTML()
	})
}

// markup writes the notes and the table, leaving the content of cells that can open to opened.
func (p Page) markup(opened func(Cell) string) string {
	var b strings.Builder
	for _, note := range p.Notes {
		b.WriteString(`<div style="` + keepSpaces + `">` + note.HTML() + "</div>")
	}
	t := p.Table
	if len(t.Body) == 0 {
		return b.String()
	}
	fmt.Fprintf(&b, `<table cellpadding="6" style="margin:4px 0;font-size:inherit;line-height:1;text-align:right;min-width:max-content;border-collapse:collapse">`+
		`<colgroup span="%d" style="border-right:%s"></colgroup><thead>`, t.Keys, thinRule)
	for _, row := range t.Head {
		row.write(&b, "<tr>", "th", opened)
	}
	b.WriteString("<tbody>")
	for _, row := range t.Body {
		// Jupyter's stripes would pass for heat, and would not show which lines are one item.
		opening := `<tr style="background-color:transparent">`
		if row[0].Text != nil {
			opening = `<tr style="background-color:transparent;border-top:` + thinRule + `">`
		}
		row.write(&b, opening, "td", opened)
	}
	return b.String() + "</table>"
}

func (r Row) write(b *strings.Builder, opening, tag string, opened func(Cell) string) {
	b.WriteString(opening)
	canGrow := slices.ContainsFunc(r, func(c Cell) bool { return c.Open != nil })
	for _, cell := range r {
		b.WriteString("<" + tag)
		if cell.Extra > 0 {
			fmt.Fprintf(b, ` colspan="%d"`, cell.Extra+1)
		}
		if style := cell.style(canGrow); style != "" {
			b.WriteString(` style="` + style + `"`)
		}
		if cell.Open != nil {
			b.WriteString(">" + opened(cell))
		} else {
			b.WriteString(">" + cell.Text.HTML())
		}
	}
}

func (c Cell) style(inGrowingRow bool) string {
	const positive, negative, strongest = "0,114,178", "230,130,0", 0.45
	var style []string
	switch {
	case c.Ruled:
		style = append(style, "text-align:center", "border-bottom:"+thinRule)
	case !c.Right && c.Text != nil:
		style = append(style, "text-align:left")
	case c.Heat != 0:
		color := positive
		if c.Heat < 0 {
			color = negative
		}
		style = append(style, fmt.Sprintf("background-color:rgba(%s,%.2f)", color, strongest*math.Abs(c.Heat)))
	}
	if strings.Contains(c.Text.String(), "  ") {
		style = append(style, keepSpaces)
	}
	if inGrowingRow {
		style = append(style, "vertical-align:top")
	}
	return strings.Join(style, ";")
}
