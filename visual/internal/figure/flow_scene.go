package figure

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

const (
	widestSide = 296
	linkWidth  = pageWidth - 2*margin - 2*widestSide
	cutHeight  = 16
	mostCells  = 24 // a longer sequence is one bar
	usualCell  = 56
)

// flowPage is a flow being drawn.
type flowPage struct {
	*scene.Scene
	selection
	pitch, rowsHeight                   float64
	indexWidth, trackWidth, lengthWidth float64
	cellWidth                           float64 // 0 if items are drawn as bars
}

// Scene draws the two sides as columns of rows, and the links between them.
func (f *Flow) Scene() *scene.Scene {
	p := flowPage{Scene: f.page(), selection: f.choose(20, styled.Hues)}
	p.measure()
	leftEdge := margin + p.sideWidth()
	rightEdge := leftEdge + linkWidth
	from := p.column("before", f.Before, p.before, margin, func(i int) (int, string) {
		if f.Uses.Int(i) == 0 {
			return i, "before, dropped"
		}
		return i, "before, used " + styled.Counted(f.Uses.Int(i), "time")
	})
	origin := func(i int) (int, string) { return f.Source.Int(i), fmt.Sprint("after, from ", f.Source.Int(i)) }
	to := p.column("after", f.After, p.after, rightEdge, origin)
	start, turn := leftEdge+10, leftEdge+10
	if slices.ContainsFunc(p.before, func(i int) bool { return f.Uses.Int(i) == 0 }) {
		turn += smallFont.Measure("dropped") - 8 // links run level until they are clear of that word
	}
	for k, i := range p.after {
		source, fate := origin(i)
		hue := p.hue(source)
		link := scene.Mark{Shape: scene.Rule, At: box(start, from[hue], turn-start, 0), Color: scene.Hue(hue), Stroke: 2, Group: hue + 1}
		p.Add(link)
		link.Shape, link.At, link.Tip = scene.Link, scene.Rect{X0: turn, Y0: from[hue], X1: rightEdge - 4, Y1: to[k]}, f.After.tip(i, fate)
		p.Add(link)
	}
	for k, i := range p.before {
		if uses := f.Uses.Int(i); uses == 0 {
			p.Add(scene.Label("dropped", start, from[k], scene.Start, smallFont, scene.Muted))
		} else if uses > 1 {
			p.Add(scene.Label("×"+styled.Count(uses), start, from[k]-10, scene.Start, labelFont, scene.Ink))
		}
	}

	p.Height += lineHeight + p.rowsHeight + margin
	if profiles := p.profiles(); profiles != nil {
		addProfiles(p.Scene, profiles...)
	}
	return p.Scene
}

func (p *flowPage) measure() {
	p.pitch = 32
	if max(len(p.before), len(p.after)) > 6 {
		p.pitch = 25
	}
	p.rowsHeight = max(p.height(p.Before, p.before), p.height(p.After, p.after))
	p.indexWidth = valueFont.Measure(strconv.Itoa(max(p.Before.Count, p.After.Count, 11)-1)) + 10
	if p.Before.Lengths.Present() {
		p.lengthWidth = max(valueFont.Measure(styled.Count(p.longest))+10, 36)
	}
	p.trackWidth = widestSide - p.indexWidth - p.lengthWidth
	if p.Before.Cells == nil || p.longest > mostCells {
		return
	}
	needed := 0.0
	for _, i := range p.before {
		for _, cell := range p.Before.Cells(i) {
			needed = max(needed, valueFont.Measure(cell)+6)
		}
	}
	if room := p.trackWidth / float64(max(p.longest, 1)); needed <= room {
		p.cellWidth = min(room, max(needed+6, usualCell))
		p.trackWidth = max(p.cellWidth*float64(p.longest), 2*usualCell)
	}
}

func (p *flowPage) sideWidth() float64 { return p.indexWidth + p.trackWidth + p.lengthWidth }

// height returns the least that the rows of a side take.
func (p *flowPage) height(side Side, shown []int) (height float64) {
	styled.Walk(side.Count, shown, func(int) { height += p.pitch }, func(int) { height += cutHeight })
	return height
}

// column draws one side from x, and returns the middle of each row. Origin gives the item before that
// an item is or came from, and its fate in words.
func (p *flowPage) column(name string, side Side, shown []int, x float64, origin func(i int) (int, string)) (middles []float64) {
	track, end := x+p.indexWidth, x+p.sideWidth()
	y := p.Height + lineHeight/2
	p.Add(scene.Label(name, track, y, scene.Start, labelFont, scene.Ink))
	if side.Lengths.Present() {
		p.Add(scene.Label("length", end, y, scene.End, smallFont, scene.Muted))
	}
	y += lineHeight/2 + 4
	spare := p.rowsHeight - p.height(side, shown) // a cut takes it up, so that both sides end level
	styled.Walk(side.Count, shown, func(i int) {
		source, fate := origin(i)
		middle, hue := y+p.pitch/2, p.hue(source)
		look := scene.Mark{At: box(track, y+3, p.trackWidth, p.pitch-6), Color: scene.Hue(hue), Fill: wash, Stroke: 1.2, Group: hue + 1}
		ink := scene.Ink
		if p.Uses.Int(source) == 0 {
			look.Color, look.Fill, look.Stroke, ink = scene.Muted, wash/4, 0.6, scene.Muted
		}
		if p.cellWidth > 0 {
			p.cells(side, i, look, ink)
		} else {
			p.bar(side, i, look, ink)
		}
		p.Add(scene.Label(strconv.Itoa(i), track-8, middle, scene.End, valueFont, scene.Muted))
		if side.Lengths.Present() {
			p.Add(scene.Label(styled.Count(side.Lengths.Int(i)), end, middle, scene.End, valueFont, ink))
		}
		p.Add(scene.Mark{At: box(x, y+1, p.sideWidth()+4, p.pitch-2), Color: look.Color, Group: look.Group, Tip: side.tip(i, fate)})
		middles, y = append(middles, middle), y+p.pitch
	}, func(n int) {
		p.Add(scene.Label("… "+styled.Count(n)+" more", track, y+(cutHeight+spare)/2, scene.Start, smallFont, scene.Muted))
		y, spare = y+cutHeight+spare, 0
	})
	return middles
}

// cells draws a box for each element of an item, and a line that leads the eye on to its length.
func (p *flowPage) cells(side Side, i int, look scene.Mark, ink scene.Color) {
	track, width := look.At, p.cellWidth
	middle := (track.Y0 + track.Y1) / 2
	cells := side.Cells(i)
	if len(cells) == 0 {
		cells, width = []string{hollowLabel}, usualCell
		if side.Null(i) {
			cells[0] = "null"
		}
		look.Fill, look.Dashed, ink = 0, true, scene.Muted
	}
	for k := range cells {
		look.At = box(track.X0+float64(k)*width, track.Y0, width, track.Y1-track.Y0)
		p.Add(look)
	}
	for k, cell := range cells {
		p.Add(scene.Label(cell, track.X0+(float64(k)+0.5)*width, middle, scene.Middle, valueFont, ink))
	}
	p.Add(scene.Mark{Shape: scene.Rule, At: scene.Rect{X0: look.At.X1 + 6, Y0: middle, X1: track.X1 + 16, Y1: middle}, Color: scene.Grid, Stroke: 1, Dashed: true})
}

// bar draws an item's values over a bar of its length.
func (p *flowPage) bar(side Side, i int, look scene.Mark, ink scene.Color) {
	track := look.At
	if side.Lengths.Present() {
		look.At.X1 = track.X0 + max(p.trackWidth*float64(side.Lengths.Int(i))/float64(max(p.longest, 1)), 2)
		// An outline would cut through the values, so the bar's edge is a line beneath them.
		look.Stroke = 0
		edge := look
		edge.At.Y0, edge.Fill = track.Y1-2.5, 1
		p.Add(edge)
	}
	values := side.Preview(i, int((p.trackWidth-8)/valueFont.Advance()))
	p.Add(look, scene.Label(values.String(), track.X0+5, (track.Y0+track.Y1)/2-1, scene.Start, valueFont, ink))
}
