package scene

import (
	"cmp"
	"math"
	"slices"
)

// Cells is a heat map, which as marks would be several times the size.
type Cells struct {
	Corner  Point    `json:"corner"`
	Size    Point    `json:"size"`    // of a cell, in whole pixels so that neighbours meet with no seam
	Rows    []string `json:"rows"`    // what each is called in a tooltip
	Columns []string `json:"columns"` // likewise
	Shades  []int    `json:"shades"`  // row by row, from -Shades to Shades, or Solid or Blank
	Texts   []string `json:"texts"`   // what each cell holds; empty where there is no cell
}

const (
	// Shades is the number of tints on each side of zero.
	Shades = 16
	// Solid is the shade of a cell whose value has no place on the scale.
	Solid = Shades + 1
	// Blank is that of a cell whose value is missing.
	Blank = Shades + 2

	palestShade  = 0.08 // which still tells a cell from none
	darkestShade = 0.72 // under which ink stays legible
)

// Shaded returns a box in the tint of a shade: blue above zero, and orange below.
func Shaded(at Rect, shade int) Mark {
	hue := 0
	switch {
	case shade == 0:
		return Mark{At: at}
	case shade == Solid:
		return Mark{At: at, Color: Ink, Fill: 1}
	case shade == Blank:
		return Mark{At: at, Color: Grid, Fill: 1}
	case shade < 0:
		hue, shade = 1, -shade
	}
	return Mark{At: at, Color: Hue(hue), Fill: math.Round(100*(palestShade+(darkestShade-palestShade)*float64(shade)/Shades)) / 100}
}

// looks returns the look of each shade from -Shades up, for live.js.
func (c *Cells) looks() (looks []Mark) {
	for shade := -Shades; shade <= Blank && c != nil; shade++ {
		looks = append(looks, Shaded(Rect{}, shade))
	}
	return looks
}

// At returns where cell i is.
func (c *Cells) At(i int) Rect {
	x, y := c.Corner[0]+float64(i%len(c.Columns))*c.Size[0], c.Corner[1]+float64(i/len(c.Columns))*c.Size[1]
	return Rect{x, y, x + c.Size[0], y + c.Size[1]}
}

// marks returns the cells by tint, so that each tint can be one path.
func (c *Cells) marks() (marks []Mark) {
	if c == nil {
		return nil
	}
	for i, shade := range c.Shades {
		marks = append(marks, Shaded(c.At(i), shade))
	}
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Or(cmp.Compare(a.Color, b.Color), cmp.Compare(a.Fill, b.Fill)) })
	return marks
}
