package listing

import (
	"fmt"
	"math"
	"strings"
)

// The HTML uses only tables, details and inline styles, which an untrusted notebook keeps, and only
// translucent colours, which suit any theme.
const (
	htmlBudget = 36_000 // bytes, which the pages that cells open share
	rowBytes   = 260    // roughly, for judging how many rows such a page can have
	leastRows  = 3
	indent     = 16 // columns that such a page gives up to the table around it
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
		b.WriteString("<div>" + note.HTML() + "</div>")
	}
	if len(p.Table.Body) == 0 {
		return b.String()
	}
	write := func(section, tag string, rows []Row) {
		b.WriteString("<" + section + ">")
		for _, row := range rows {
			b.WriteString("<tr>")
			for _, cell := range row {
				b.WriteString("<" + tag + cell.attributes() + ">")
				if cell.Open != nil {
					b.WriteString(opened(cell))
				} else {
					b.WriteString(cell.Text.HTML())
				}
			}
		}
		b.WriteString("</" + section + ">")
	}
	b.WriteString(`<table style="margin:4px 0;font-size:inherit;line-height:1.1;text-align:right;white-space:pre">`)
	write("thead", "th", p.Table.Head)
	write("tbody", "td", p.Table.Body)
	return b.String() + "</table>"
}

func (c Cell) attributes() string {
	const positive, negative, strongest = "0,114,178", "230,130,0", 0.45
	attributes := ""
	if c.Extra > 0 {
		attributes = fmt.Sprintf(` colspan="%d"`, c.Extra+1)
	}
	switch {
	case c.Ruled:
		attributes += ` style="text-align:center;border-bottom:1px solid #8888"`
	case !c.Right && len(c.Text) > 0:
		attributes += ` style="text-align:left"`
	case c.Heat != 0:
		color := positive
		if c.Heat < 0 {
			color = negative
		}
		attributes += fmt.Sprintf(` style="background-color:rgba(%s,%.2f)"`, color, strongest*math.Abs(c.Heat))
	}
	return attributes
}
