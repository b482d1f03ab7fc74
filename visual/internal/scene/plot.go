package scene

import (
	"math"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Plot is a part of a scene that has axes. Its marks are in the axes' units, with y growing upwards.
// The labels of the axes lie outside Frame, to its left and below it.
type Plot struct {
	Frame      Rect
	XMin, XMax float64
	YMax       float64  // rounded up to a tick when drawn
	YLabels    []string // if set, they stand at y = 0, 1, 2… and YMax plays no part
	BareX      bool     // the x axis has no labels
	Marks      []Mark

	// With either of these, the live chart has a zoom slider in the [ZoomHeight] below the labels.
	Series *Series
	Curves []Curve
}

// The room that a plot needs below its frame.
const (
	AxisHeight = 22
	ZoomHeight = 18
)

const (
	tickFontSize = 11
	yTicks       = 3
	xTickSpacing = 80
)

// RoundStep returns the smallest of 1, 2, 5, 10, 20… that covers span in at most count steps.
func RoundStep(span, count float64) float64 { return max(FineStep(max(span, 1), count), 1) }

// FineStep is [RoundStep] with 0.5, 0.2, 0.1… as well. Span is positive.
func FineStep(span, count float64) float64 {
	for exponent := int(math.Floor(math.Log10(span/count))) - 1; ; exponent++ {
		for _, digit := range []float64{1, 2, 5} {
			if step := digit * math.Pow10(exponent); step*count >= span {
				return step
			}
		}
	}
}

func (p Plot) xStep() float64 {
	return RoundStep(p.XMax-p.XMin, max((p.Frame.X1-p.Frame.X0)/xTickSpacing, 1))
}

func (p Plot) yAxis() (step, top float64) {
	if p.YLabels != nil {
		return 1, float64(len(p.YLabels) - 1)
	}
	step = RoundStep(p.YMax, yTicks+1)
	return step, step * max(math.Ceil(p.YMax/step), 1)
}

func (p Plot) yLabels() (labels []string) {
	if p.YLabels != nil {
		return p.YLabels
	}
	step, top := p.yAxis()
	for y := 0.0; y <= top; y += step {
		labels = append(labels, styled.Count(int(y)))
	}
	return labels
}

func (p Plot) flatten() []Mark {
	frame, font := p.Frame, Font{Size: tickFontSize}
	yStep, top := p.yAxis()
	toX := func(x float64) float64 { return frame.X0 + (x-p.XMin)/(p.XMax-p.XMin)*(frame.X1-frame.X0) }
	toY := func(y float64) float64 { return frame.Y1 - y/top*(frame.Y1-frame.Y0) }

	var marks []Mark
	for tick, label := range p.yLabels() {
		y := float64(tick) * yStep
		marks = append(marks,
			Mark{Shape: Rule, At: Rect{frame.X0, toY(y), frame.X1, toY(y)}, Color: Grid, Stroke: 1},
			Label(label, frame.X0-8, toY(y), End, font, Muted))
	}
	xStep := p.xStep()
	for x := math.Ceil(p.XMin/xStep) * xStep; x < p.XMax && !p.BareX; x += xStep {
		marks = append(marks, Label(styled.Count(int(x)), toX(x), frame.Y1+13, Middle, font, Muted))
	}
	inside := p.Marks
	if p.Series != nil {
		inside = append(p.bars(), inside...)
	}
	for _, m := range inside {
		m.At = Rect{toX(m.At.X0), toY(m.At.Y0), toX(m.At.X1), toY(m.At.Y1)}
		marks = append(marks, m)
	}
	for _, c := range p.Curves {
		marks = append(marks, c.marks(func(x, y float64) Point { return Point{toX(x), toY(y)} })...)
	}
	return marks
}
