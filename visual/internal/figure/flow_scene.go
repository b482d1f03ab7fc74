package figure

import (
	"fmt"
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

const (
	sideWidth  = 286
	cutHeight  = 16
	mostCells  = 24 // a longer sequence is one bar
	widestCell = 56
)

// Scene draws the two sides as columns of rows, and the links between them.
func (f *Flow) Scene() *scene.Scene {
	page := flowPage{Scene: f.page(), selection: f.choose(20, 10), pitch: 30}
	if max(len(page.before), len(page.after)) > 8 {
		page.pitch = 24
	}
	page.indexWidth = valueFont.Measure(strconv.Itoa(max(f.Before.Count, f.After.Count, 10)-1)) + 10
	page.trackWidth = sideWidth - page.indexWidth
	if f.Before.Lengths != nil {
		page.trackWidth -= max(valueFont.Measure(styled.Count(page.longest))+10, 40)
	}

	const leftEdge, rightEdge = margin + sideWidth, pageWidth - margin - sideWidth
	from, leftEnd := page.column("before", f.Before, page.before, margin, func(i int) (int, string) {
		if f.Uses[i] == 0 {
			return i, "before, dropped"
		}
		return i, "before, used " + styled.Counted(f.Uses[i], "time")
	})
	to, rightEnd := page.column("after", f.After, page.after, rightEdge, func(i int) (int, string) {
		return f.Source[i], fmt.Sprint("after, from ", f.Source[i])
	})
	for k, i := range page.after {
		hue := page.hue(f.Source[i])
		page.Add(scene.Mark{
			Shape: scene.Link, At: scene.Rect{X0: leftEdge + 8, Y0: from[hue], X1: rightEdge - 2, Y1: to[k]},
			Color: scene.Hue(hue), Stroke: 2, Group: hue + 1, Tip: f.After.tip(i, fmt.Sprint("after, from ", f.Source[i])),
		})
	}
	for k, i := range page.before {
		if uses := f.Uses[i]; uses == 0 {
			page.Add(scene.Label("dropped", leftEdge+8, from[k], scene.Start, smallFont, scene.Muted))
		} else if uses > 1 {
			page.Add(scene.Label("×"+styled.Count(uses), leftEdge+8, from[k]-9, scene.Start, scene.Font{Size: 12, Bold: true}, scene.Ink))
		}
	}

	page.Height = max(leftEnd, rightEnd) + 12
	if profiles := page.profiles(); profiles != nil {
		addProfiles(page.Scene, profiles...)
	}
	return page.Scene
}

type flowPage struct {
	*scene.Scene
	selection
	pitch, indexWidth, trackWidth float64
}

// column draws one side from x, and returns the height of each row's middle and of its own end.
// origin gives the item before that an item is or came from, and its fate in words.
func (p flowPage) column(name string, side Side, shown []int, x float64, origin func(i int) (int, string)) (middles []float64, end float64) {
	track := x + p.indexWidth
	y := p.Height + lineHeight/2
	p.Add(scene.Label(name, track, y, scene.Start, labelFont, scene.Ink))
	if side.Lengths != nil {
		p.Add(scene.Label("length", x+sideWidth, y, scene.End, smallFont, scene.Muted))
	}
	y += lineHeight/2 + 4
	cellWidth := p.cellWidth()
	styled.Walk(side.Count, shown, func(i int) {
		source, fate := origin(i)
		middle, hue := y+p.pitch/2, p.hue(source)
		look := scene.Mark{Color: scene.Hue(hue), Fill: wash, Stroke: 1.2, Group: hue + 1}
		if p.Uses[source] == 0 {
			look.Color, look.Fill, look.Stroke, look.Dashed = scene.Muted, 0, 1, true
		}
		p.item(side, i, box(track, y+3, p.trackWidth, p.pitch-6), cellWidth, look)
		p.Add(scene.Label(strconv.Itoa(i), track-8, middle, scene.End, valueFont, scene.Muted))
		if side.Lengths != nil {
			p.Add(scene.Label(styled.Count(side.Lengths[i]), x+sideWidth, middle, scene.End, valueFont, scene.Ink))
		}
		p.Add(scene.Mark{At: box(x, y+1, sideWidth+4, p.pitch-2), Color: look.Color, Group: look.Group, Tip: side.tip(i, fate)})
		middles, y = append(middles, middle), y+p.pitch
	}, func(n int) {
		p.Add(scene.Label("… "+styled.Count(n)+" more", track, y+cutHeight/2, scene.Start, smallFont, scene.Muted))
		y += cutHeight
	})
	return middles, y
}

// cellWidth returns the width of a box for each element, or 0 if the values would not fit in those.
func (p flowPage) cellWidth() float64 {
	if p.Before.Cells == nil || p.longest > mostCells {
		return 0
	}
	needed := 0.0
	for _, i := range p.before {
		for _, cell := range p.Before.Cells(i) {
			needed = max(needed, valueFont.Measure(cell)+6)
		}
	}
	if room := p.trackWidth / float64(max(p.longest, 1)); needed <= room {
		return min(room, max(needed+6, widestCell))
	}
	return 0
}

// item draws a box for each element, or else one bar of the item's length under its values.
func (p flowPage) item(side Side, i int, track scene.Rect, cellWidth float64, look scene.Mark) {
	middle, ink := (track.Y0+track.Y1)/2, scene.Ink
	if look.Dashed {
		ink = scene.Muted
	}
	look.At = track
	if cellWidth > 0 && side.Lengths[i] > 0 {
		cells := side.Cells(i)
		for k := range cells {
			look.At.X0, look.At.X1 = track.X0+float64(k)*cellWidth, track.X0+float64(k+1)*cellWidth
			p.Add(look)
		}
		for k, cell := range cells {
			p.Add(scene.Label(cell, track.X0+(float64(k)+0.5)*cellWidth, middle, scene.Middle, valueFont, ink))
		}
		return
	}
	if side.Lengths != nil {
		look.At.X1 = track.X0 + max(p.trackWidth*float64(side.Lengths[i])/float64(max(p.longest, 1)), 2)
	}
	values := side.Preview(i, int((p.trackWidth-10)/valueFont.Advance()))
	if !look.Dashed && side.Lengths != nil {
		// An outline would cut through the values, so the bar's edge is a line beneath them.
		edge := look
		edge.At.Y0, edge.Fill, edge.Stroke = track.Y1-3, 1, 0
		look.Stroke = 0
		p.Add(edge)
	}
	p.Add(look, scene.Label(values.String(), track.X0+6, middle, scene.Start, valueFont, ink))
}
