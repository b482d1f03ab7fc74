package scene

import "math"

// Curve is a line through points of a plot.
type Curve struct {
	Name  string
	Color Color
	X     []int
	Y     []float64 // NaN breaks the line
	Texts []string  // what each point's value is, for the tooltip
}

// marks returns the line, and dots on the points that are few or stand alone.
func (c Curve) marks(place func(x, y float64) Point) []Mark {
	const fewPoints = 30
	line, dots := Mark{Shape: Path, Color: c.Color, Stroke: 1.8}, Mark{Shape: Path, Color: c.Color, Stroke: 6}
	gap := func(i int) bool { return i < 0 || i == len(c.Y) || math.IsNaN(c.Y[i]) }
	for i, y := range c.Y {
		if gap(i) {
			continue
		}
		point := place(float64(c.X[i]), y)
		if gap(i - 1) {
			line.Runs = append(line.Runs, nil)
		}
		last := &line.Runs[len(line.Runs)-1]
		*last = append(*last, point)
		if len(c.Y) <= fewPoints {
			dots.Runs = append(dots.Runs, []Point{point})
		} else if gap(i-1) && gap(i+1) {
			dots.Runs, dots.Stroke = append(dots.Runs, []Point{point}), 3.5
		}
	}
	if dots.Runs == nil {
		return []Mark{line}
	}
	return []Mark{line, dots}
}

// liveCurve is a curve as live.js takes it.
type liveCurve struct {
	Name  string   `json:"name"`
	X     []int    `json:"x"`
	Texts []string `json:"texts"`
	Marks []Mark   `json:"marks"`
}

func liveCurves(curves []Curve) (live []liveCurve) {
	for _, c := range curves {
		if len(c.X) > 0 {
			live = append(live, liveCurve{c.Name, c.X, c.Texts, c.marks(func(x, y float64) Point { return Point{x, math.Round(y*1000) / 1000} })})
		}
	}
	return live
}
