package figure

import (
	"math"
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
)

// Scene draws tinted cells, with their numbers where there is room.
func (h *Heat) Scene() *scene.Scene {
	const rows, columns, tallest, widestCell, legendWidth, mostNumbers = 40, 64, 28, 72, 8, 400
	b := h.blocks(rows, columns)
	page := h.annotated(b, "solid ink", "grey").page()
	if len(b.cells) == 0 {
		return page
	}
	left := math.Round(margin + smallFont.Measure(strconv.Itoa(b.down.count)) + 16)
	cells := &scene.Cells{Corner: scene.Point{left, page.Height + lineHeight}, Rows: b.down.names("row"), Columns: b.across.names("column")}
	width, height := math.Floor(min((pageWidth-margin-left)/float64(len(cells.Columns)), widestCell)), float64(min(400/len(cells.Rows), tallest))
	cells.Size, page.Cells = scene.Point{width, height}, cells
	for _, cell := range b.cells {
		shade := 0
		switch {
		case cell.spoilt():
			shade = scene.Solid
		case cell.count > 0:
			shade = b.shade(cell.mean, scene.Shades)
		case cell.nulls > 0:
			shade = scene.Blank
		}
		cells.Shades, cells.Texts = append(cells.Shades, shade), append(cells.Texts, cell.String())
	}
	if len(b.cells) <= mostNumbers && height >= lineHeight && smallFont.Advance()*float64(widest(cells.Texts))+8 <= width {
		for i, text := range cells.Texts {
			label := scene.Label(text, cells.At(i).X0+width/2, cells.At(i).Y0+height/2, scene.Middle, smallFont, scene.Ink)
			if cells.Shades[i] == scene.Solid {
				label.Color = scene.Paper
			}
			if text != "" {
				page.Add(label)
			}
		}
	}
	every := int(scene.RoundStep(smallFont.Measure(strconv.Itoa(b.across.count))+12, width))
	for column := 0; column < len(cells.Columns); column += every {
		page.Add(scene.Label(strconv.Itoa(column*b.across.step), cells.At(column).X0+width/2, page.Height+8, scene.Middle, smallFont, scene.Muted))
	}
	for row := 0; row < len(cells.Rows); row += int(scene.RoundStep(lineHeight, height)) {
		page.Add(scene.Label(strconv.Itoa(row*b.down.step), left-8, cells.At(row*len(cells.Columns)).Y0+height/2, scene.End, smallFont, scene.Muted))
	}
	page.Height = cells.At(len(b.cells)-1).Y1 + 14
	if b.means.count > 0 {
		x := left + smallFont.Measure(number(b.means.least)) + 10
		page.Add(scene.Label(number(b.means.least), x-6, page.Height+6, scene.End, smallFont, scene.Muted))
		x = math.Round(x)
		for _, v := range b.legend(25) {
			page.Add(scene.Shaded(box(x, page.Height, legendWidth, 12), b.shade(v, scene.Shades)))
			x += legendWidth
		}
		page.Add(scene.Label(number(b.means.greatest), x+6, page.Height+6, scene.Start, smallFont, scene.Muted))
		page.Height += 12 + margin
	}
	return page
}
