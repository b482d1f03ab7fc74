package figure

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Canvas is characters to draw lines on. Its points run from 0 to 1, rightwards and upwards.
type Canvas struct {
	columns int
	cells   []styled.Line // a span for each character
}

// NewCanvas returns a blank canvas.
func NewCanvas(columns, rows int) Canvas {
	c := Canvas{columns, make([]styled.Line, rows)}
	for row := range c.cells {
		c.cells[row] = slices.Repeat(styled.Spaces(1), columns)
	}
	return c
}

// Lines returns the canvas, with a span for each character.
func (c Canvas) Lines() []styled.Line { return c.cells }

// The dots of a character of Braille.
const (
	DotsAcross = 2
	DotsDown   = 4
)

// Dot sets a dot, counted from the top left, and gives its character a style.
func (c Canvas) Dot(x, y int, style styled.Style) {
	const blank = '\u2800'
	dots := [DotsDown][DotsAcross]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	cell := &c.cells[y/DotsDown][x/DotsAcross]
	*cell = styled.Span{Text: string(max([]rune(cell.Text)[0], blank) | dots[y%DotsDown][x%DotsAcross]), Style: style}
}

// stroke draws a straight line in a sign, or if that is 0, in dots.
func (c Canvas) stroke(from, to scene.Point, sign rune, style styled.Style) {
	// The top and the bottom lie in the middle of their rows, as the ticks beside them do.
	dot := func(p scene.Point) (x, y float64) {
		return p[0] * float64(DotsAcross*c.columns-1), (1-p[1])*float64(DotsDown*(len(c.cells)-1)) + 1.5
	}
	x0, y0 := dot(from)
	x1, y1 := dot(to)
	steps := math.Ceil(max(math.Abs(x1-x0), math.Abs(y1-y0), 1))
	for step := 0.0; step <= steps; step++ {
		x, y := int(x0+(x1-x0)*step/steps+0.5), int(y0+(y1-y0)*step/steps+0.5)
		if sign == 0 {
			c.Dot(x, y, style)
		} else {
			c.cells[y/DotsDown][x/DotsAcross] = styled.Span{Text: string(sign), Style: style}
		}
	}
}
