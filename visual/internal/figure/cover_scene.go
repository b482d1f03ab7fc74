package figure

import (
	"fmt"
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Scene draws each sequence as a bar from its first offset to its last, under what it should cover.
func (c *Cover) Scene() *scene.Scene {
	page := c.page()
	for _, level := range c.Levels {
		paragraph(page, level.Name, labelFont, scene.Ink)
		level.draw(page)
		for _, text := range level.findings() {
			paragraph(page, text, noteFont, scene.Ink)
		}
		page.Height += margin
	}
	return page
}

func (c *Covering) draw(page *scene.Scene) {
	const bandHeight, pitch, mostStretch = 26, 24, 2.2
	alarm := scene.Hue(5)
	left := margin + valueFont.Advance()*float64(c.nameWidth()+3)
	room := pageWidth - margin - labelFont.Advance()*float64(c.marksWidth()+2) - left
	s := c.strip(int(room / valueFont.Advance()))
	unit := min(room/float64(s.width), mostStretch*valueFont.Advance())
	x := func(offset int) float64 { return left + unit*float64(s.column[offset]) }
	name := func(text string, y float64, color scene.Color) {
		page.Add(scene.Label(text, margin, y, scene.Start, valueFont, color))
	}

	top, lines := page.Height+24, 0.0
	styled.Walk(len(c.Offsets)-1, s.shown, func(int) { lines++ }, func(int) { lines++ })
	name("offsets", top-11, scene.Muted)
	for _, edge := range s.edges() {
		page.Add(scene.Label(strconv.Itoa(edge), x(edge), top-11, scene.Middle, valueFont, scene.Ink),
			scene.Mark{Shape: scene.Rule, At: box(x(edge), top-3, 0, bandHeight+8+lines*pitch), Color: scene.Grid, Stroke: 1})
	}
	name(c.Below, top+bandHeight/2, scene.Muted)
	for _, stretch := range s.stretches {
		look := scene.Mark{At: box(x(stretch.from)+2, top, x(stretch.to)-x(stretch.from)-4, bandHeight), Color: scene.Muted, Stroke: 1}
		look.Tip, look.Dashed = fmt.Sprintf("%s from offset %d to %d", c.Below, stretch.from, stretch.to), stretch.kind != covered
		switch stretch.kind {
		case stray:
			look.Color, look.Fill, look.Tip = alarm, wash, look.Tip+"\noutside the first and last offsets"
		case outside:
			look.Color, look.Tip = alarm, "no "+look.Tip
		}
		page.Add(look, scene.Label(stretch.label.String(), (look.At.X0+look.At.X1)/2, top+bandHeight/2, scene.Middle, valueFont, scene.Ink))
	}

	y := top + bandHeight + 4 + pitch/2
	styled.Walk(len(c.Offsets)-1, s.shown, func(i int) {
		x0, x1, marks := x(c.Offsets[i]), x(c.Offsets[i+1]), c.marks(i)
		bar := scene.Mark{At: box(min(x0, x1)-1, y-8, max(x0-x1, x1-x0)+2, 16), Color: scene.Hue(0), Fill: 1.6 * wash, Stroke: 1.2}
		bar.Tip = fmt.Sprintf("index %d\noffsets %d to %d", i, c.Offsets[i], c.Offsets[i+1])
		if marks != "" {
			bar.Color, bar.Stroke = alarm, 2
			page.Add(scene.Label(marks, bar.At.X1+7, y, scene.Start, labelFont, scene.Ink))
		}
		name(c.sequenceName(i), y, scene.Ink)
		page.Add(bar)
		if x0 > x1 {
			head := []scene.Point{{x1 + 10, y - 4}, {x1 + 4, y}, {x1 + 10, y + 4}}
			page.Add(scene.Mark{Shape: scene.Path, Runs: [][]scene.Point{head, {{x1 + 4, y}, {x0 - 4, y}}}, Color: scene.Ink, Stroke: 1.5})
		}
		y += pitch
	}, func(n int) {
		name("… "+styled.Count(n)+" more", y, scene.Muted)
		y += pitch
	})
	page.Height = y
}
