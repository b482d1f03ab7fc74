package figure

import (
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lines shades characters: blocks above zero, and dashes below.
func (h *Heat) Lines(width, height int) []styled.Line {
	const shades = 5
	inset := len(strconv.Itoa(h.Offsets.Len()))
	b := h.blocks(min(max(height-10, 6), 32), max(width-inset-2, 1))
	lines := h.annotated(b, "!", "?").lines(width)
	if len(b.cells) == 0 {
		return lines
	}
	glyph := func(v float64, n int) styled.Line {
		shade, hue := b.shade(v, shades), 0
		if shade < 0 {
			hue = 1
		}
		return styled.Hue(hue).Repeat(string([]rune("≣≡=-· ·░▒▓█")[shades+shade]), n)
	}
	columns := b.across.blocks()
	cellWidth := min(max((width-inset-2)/columns, 1), 3)
	var ruler styled.Line
	for column := 0; column < columns; column++ {
		label := strconv.Itoa(column * b.across.step)
		if x := inset + 2 + column*cellWidth; (ruler == nil || x > ruler.Width()) && x+len(label) <= width && (cellWidth == 3 || column%5 == 0) {
			ruler = styled.Concat(ruler.Left(x), styled.Faint.Of(label))
		}
	}
	lines = append(lines, nil, ruler)
	for row := range b.down.blocks() {
		line := styled.Faint.Of(strconv.Itoa(row*b.down.step) + " │").Right(inset + 2)
		for _, cell := range b.cells[row*columns:][:columns] {
			if sign := cell.sign(); sign != "" || cell.count == 0 {
				line = append(line, styled.Absent.Of(sign).Centre(cellWidth, " ", styled.Plain)...)
			} else {
				line = append(line, glyph(cell.mean, cellWidth)...)
			}
		}
		lines = append(lines, line)
	}
	if b.means.count == 0 {
		return lines
	}
	legend := styled.Faint.Of(number(b.means.least) + " ")
	for _, v := range b.legend(2*shades - 1) {
		legend = append(legend, glyph(v, 1)...)
	}
	return append(append(lines, nil), styled.Concat(legend, styled.Faint.Of(" "+number(b.means.greatest))).Wrap(width, 0)...)
}

// sign returns the mark of a cell that holds something other than finite values.
func (b block) sign() string {
	switch {
	case b.spoilt():
		return "!"
	case b.count == 0 && b.nulls > 0:
		return "?"
	}
	return ""
}
