package figure

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// canvas is characters to draw lines on. Its points run from 0 to 1, rightwards and upwards.
type canvas struct {
	columns int
	cells   []styled.Line // a span for each character
}

func newCanvas(columns, rows int) canvas {
	c := canvas{columns, make([]styled.Line, rows)}
	for row := range c.cells {
		c.cells[row] = slices.Repeat(styled.Spaces(1), columns)
	}
	return c
}

// stroke draws a straight line in a sign, or if that is 0, in Braille's two by four dots to a character.
func (c canvas) stroke(from, to scene.Point, sign rune, style styled.Style) {
	const blank, across, down = '\u2800', 2, 4
	dots := [down][across]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	// The top and the bottom lie in the middle of their rows, as the ticks beside them do.
	dot := func(p scene.Point) (x, y float64) {
		return p[0] * float64(across*c.columns-1), (1-p[1])*float64(down*(len(c.cells)-1)) + 1.5
	}
	x0, y0 := dot(from)
	x1, y1 := dot(to)
	steps := math.Ceil(max(math.Abs(x1-x0), math.Abs(y1-y0), 1))
	for step := 0.0; step <= steps; step++ {
		x, y := int(x0+(x1-x0)*step/steps+0.5), int(y0+(y1-y0)*step/steps+0.5)
		cell, glyph := &c.cells[y/down][x/across], sign
		if sign == 0 {
			glyph = max([]rune(cell.Text)[0], blank) | dots[y%down][x%across]
		}
		*cell = styled.Span{Text: string(glyph), Style: style}
	}
}
