// Package scene describes a picture as marks on a page, and renders that one description as SVG, as
// PNG and as a live ECharts chart.
package scene

import "github.com/tensorrepl/tensorrepl/visual/internal/styled"

// Scene is a picture measured in CSS pixels from its top left corner.
type Scene struct {
	Width, Height float64
	Alt           string // what the picture shows, for those who cannot see it
	Marks         []Mark // later marks cover earlier ones
	Plots         []Plot
	Cells         *Cells // under the marks
}

// Add puts marks on top of the scene.
func (s *Scene) Add(marks ...Mark) { s.Marks = append(s.Marks, marks...) }

// Shape is the kind of a mark.
type Shape uint8

// The shapes. live.js knows them by number.
const (
	Box  Shape = iota // between two corners
	Rule              // a straight line
	Link              // an S-shaped arrow that leaves and arrives level
	Text              // centred in height on Y0, and aligned on X0
	Path              // lines through Runs; a run of one point is a dot
)

// Mark is one shape. Its JSON form is what live.js draws.
type Mark struct {
	Shape  Shape     `json:"shape,omitempty"`
	At     Rect      `json:"-"`
	Color  Color     `json:"color,omitempty"`
	Fill   float64   `json:"fill,omitempty"`   // opacity of a box's inside
	Stroke float64   `json:"stroke,omitempty"` // width of its outline, or of a line
	Dashed bool      `json:"dashed,omitempty"`
	Text   string    `json:"text,omitempty"`
	Font   Font      `json:"font,omitzero"`
	Align  Align     `json:"align,omitempty"`
	Tip    string    `json:"tip,omitempty"`   // lines shown on hovering
	Group  int       `json:"group,omitempty"` // marks with the same group above zero light up together
	Runs   [][]Point `json:"runs,omitempty"`
}

// Point is an x and a y.
type Point [2]float64

// Rect holds two corners, or the two ends of a line.
type Rect struct{ X0, Y0, X1, Y1 float64 }

// Align says which part of a text lies at its position.
type Align uint8

// The alignments.
const (
	Start Align = iota
	Middle
	End
)

// Font is a size and a face.
type Font struct {
	Size float64 `json:"size"`
	Mono bool    `json:"mono,omitempty"`
	Bold bool    `json:"bold,omitempty"`
}

// Advance returns the width of one column of text: exact for Mono, and otherwise on the safe side.
func (f Font) Advance() float64 {
	if f.Mono {
		return 0.602 * f.Size
	}
	return 0.52 * f.Size
}

// Measure returns the width of text.
func (f Font) Measure(text string) float64 { return f.Advance() * float64(styled.Width(text)) }

// Label returns a text mark.
func Label(text string, x, y float64, align Align, font Font, color Color) Mark {
	return Mark{Shape: Text, Text: text, At: Rect{x, y, x, y}, Align: align, Font: font, Color: color}
}

const (
	sansFamily  = "Helvetica,Arial,'Liberation Sans',sans-serif"
	monoFamily  = "Menlo,'DejaVu Sans Mono','Liberation Mono',Consolas,monospace"
	arrowLength = 7
	dashLength  = 3
	baseline    = 0.35 // of the font size, below the middle of a line of text
)

// flatten returns every mark in page coordinates, with the axes of plots drawn out.
func (s *Scene) flatten() []Mark {
	marks := s.Cells.marks()
	for _, plot := range s.Plots {
		marks = append(marks, plot.flatten()...)
	}
	return append(marks, s.Marks...)
}

// pen is what a link is drawn with, in either static format.
type pen interface {
	MoveTo(x, y float64)
	LineTo(x, y float64)
	CubicTo(x1, y1, x2, y2, x, y float64)
}

// trace draws the outline of a mark that is not text.
func (m Mark) trace(p pen) {
	for _, run := range m.Runs {
		p.MoveTo(run[0][0], run[0][1])
		if len(run) == 1 {
			p.LineTo(run[0][0]+0.3, run[0][1]) // the round ends of a short line
		}
		for _, point := range run[1:] {
			p.LineTo(point[0], point[1])
		}
	}
	if m.Shape == Path {
		return
	}
	r := m.At
	p.MoveTo(r.X0, r.Y0)
	switch m.Shape {
	case Box:
		p.LineTo(r.X1, r.Y0)
		p.LineTo(r.X1, r.Y1)
		p.LineTo(r.X0, r.Y1)
		p.LineTo(r.X0, r.Y0)
	case Rule:
		p.LineTo(r.X1, r.Y1)
	case Link:
		middle, neck := (r.X0+r.X1)/2, r.X1-arrowLength
		p.CubicTo(middle, r.Y0, middle, r.Y1, neck, r.Y1)
		p.LineTo(r.X1, r.Y1)
		p.MoveTo(neck+2, r.Y1-3.5)
		p.LineTo(r.X1, r.Y1)
		p.LineTo(neck+2, r.Y1+3.5)
	}
}
