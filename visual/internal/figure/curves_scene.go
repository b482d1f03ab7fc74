package figure

import (
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Scene draws the curves under their legend.
func (c *Curves) Scene() *scene.Scene {
	page := c.page()
	page.Height -= 10
	c.draw(page)
	return page
}

func (c *Curves) draw(page *scene.Scene) {
	const height, points, swatch = 200, 2400, 26
	outlines := c.outlines(points / max(len(c.All), 1))
	s, longest, summaries := c.survey(outlines)
	for k, summary := range summaries {
		y := page.Height + lineHeight/2
		columns := int((pageWidth - 2*margin - swatch) / noteFont.Advance())
		page.Add(scene.Mark{Shape: scene.Rule, At: box(margin+1, y, swatch-10, 0), Color: scene.Hue(k), Stroke: 3},
			scene.Label(styled.Plain.Of(summary).Shorten(columns).String(), margin+swatch, y, scene.Start, noteFont, scene.Ink))
		page.Height += lineHeight
		page.Alt += ". " + summary
	}
	page.Height += 16
	if longest == 0 {
		return
	}
	labels, span := s.labels(), float64(max(longest-1, 1))
	edge := min(span/100, 0.5) // room for the dots at the ends
	left := margin + max(axisWidth, smallFont.Advance()*float64(widest(labels))+18)
	plot := scene.Plot{Frame: box(left, page.Height, pageWidth-2*margin-left, height), XMin: -edge, XMax: span + edge, YLabels: labels}
	for k, o := range outlines {
		line := scene.Curve{Name: o.name, Color: scene.Hue(k)}
		for _, p := range o.points {
			line.X, line.Y, line.Texts = append(line.X, p.index), append(line.Y, s.place(p.value)), append(line.Texts, number(p.value))
		}
		plot.Curves = append(plot.Curves, line)
	}
	page.Plots = append(page.Plots, plot)
	page.Height += height + scene.AxisHeight + scene.ZoomHeight + 4
}
