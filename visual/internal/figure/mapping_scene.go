package figure

import (
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

const (
	rowPitch    = 28
	panelHead   = 38 // its name and its type
	panelGap    = 14
	leastGutter = 64
	mostGutter  = 170
)

// mappingPage is a mapping being drawn.
type mappingPage struct {
	*scene.Scene
	*Mapping
	rows  map[RowAt]scene.Rect // from the left of the index to the right of the last cell
	looks map[Look]bool
}

// Scene draws the stages as columns of rows, and the links between them.
func (m *Mapping) Scene() *scene.Scene {
	p := mappingPage{m.page(), m, map[RowAt]scene.Rect{}, map[Look]bool{}}
	if m.Bare {
		p.Marks, p.Height = nil, 6
	}
	stages := float64(len(m.Stages))
	room := (pageWidth - 2*margin - (stages-1)*leastGutter) / stages
	x, bottom := float64(margin), p.Height
	edges := make([]float64, len(m.Stages))
	for k, panels := range m.Stages {
		y := p.Height
		for n, panel := range panels {
			var right float64
			right, y = p.panel(RowAt{Stage: k, Panel: n}, panel, x, y, room)
			edges[k], bottom, y = max(edges[k], right), max(bottom, y), y+panelGap
		}
		// What a stage leaves of its room goes to the links.
		x = min(edges[k]+mostGutter, margin+float64(k+1)*(room+leastGutter))
	}
	p.links(edges)
	p.Height = bottom + 8
	if p.legend(); m.Partial {
		paragraph(p.Scene, "An item with very many sources has only the links of its ends.", smallFont, scene.Muted)
	}
	if profiles := m.profiles(); profiles != nil {
		addProfiles(p.Scene, profiles...)
	}
	return p.Scene
}

// panel draws a panel from a corner, and returns the other corner.
func (p *mappingPage) panel(at RowAt, panel Panel, x, y, room float64) (right, bottom float64) {
	indexWidth := valueFont.Measure(strconv.Itoa(max(panel.Count-1, 0))) + 8
	track, columns := x+indexWidth, int((room-indexWidth)/valueFont.Advance())
	name := styled.Plain.Of(panel.Name).Clip(columns).String()
	kind := styled.Plain.Of(panel.Type).Shorten(int((room - indexWidth) / smallFont.Advance())).String()
	p.Add(scene.Label(name, track, y+9, scene.Start, labelFont, scene.Ink), scene.Label(kind, track, y+25, scene.Start, smallFont, scene.Muted))
	right, y = track+max(labelFont.Measure(name), smallFont.Measure(kind)-leastGutter/2), y+panelHead
	keep, textWidth := panel.cut(columns, 1)
	cellWidth := float64(textWidth+1) * valueFont.Advance()
	if keep > 0 {
		cellWidth = max(cellWidth, min((room-indexWidth)/float64(keep+2), cellWidth+22))
	}
	wholeWidth := 0.0
	for _, row := range panel.Rows {
		if row.Length <= 0 || keep == 0 {
			wholeWidth = max(wholeWidth, valueFont.Measure(row.slots(0, columns-2)[0].text.String())+14, 36)
		}
	}
	panel.walk(func(j int, row Row) {
		end, width, textWidth := track, cellWidth, textWidth
		if row.Length <= 0 || keep == 0 {
			width, textWidth = wholeWidth, columns-2
		}
		for _, s := range row.slots(keep, textWidth) {
			if s.cut > 0 {
				p.Add(scene.Label(s.text.String(), end+4, y+rowPitch/2, scene.Start, smallFont, scene.Muted))
				end += smallFont.Measure(s.text.String()) + 14
				continue
			}
			p.cell(s, box(end, y+3, width, rowPitch-6))
			end += width
		}
		if !panel.Scalar {
			p.Add(scene.Label(strconv.Itoa(row.Index), track-6, y+rowPitch/2, scene.End, valueFont, scene.Muted),
				scene.Mark{At: box(x, y+3, indexWidth, rowPitch-6), Color: scene.Muted, Tip: row.Whole.Tip})
		}
		at.Row = j
		p.rows[at] = scene.Rect{X0: x, Y0: y + rowPitch/2, X1: end, Y1: y + rowPitch/2}
		right, y = max(right, end), y+rowPitch
	}, func(n int) {
		p.Add(scene.Label("… "+styled.Count(n)+" more", track, y+cutHeight/2, scene.Start, smallFont, scene.Muted))
		y += cutHeight
	})
	return right, y
}

// paint returns the mark for a cell of some look, and the colour of its text.
func paint(look Look, hue int, at scene.Rect) (scene.Mark, scene.Color) {
	switch look {
	case Own:
		return scene.Mark{At: at, Color: scene.Hue(hue), Fill: wash, Stroke: 1.2, Group: hue + 1}, scene.Ink
	case Mixed:
		return scene.Mark{At: at, Color: scene.Muted, Fill: wash / 2, Stroke: 1.2}, scene.Ink
	case Fill:
		return scene.Mark{At: at, Color: scene.Muted, Stroke: 0.8, Dashed: true}, scene.Muted
	}
	return scene.Mark{At: at, Color: scene.Muted, Stroke: 0.6}, scene.Muted
}

func (p *mappingPage) cell(s slot, at scene.Rect) {
	mark, ink := paint(s.Look, s.Hue, at)
	if mark.Tip = s.Tip; valueless(s) {
		mark.Fill, mark.Dashed, ink = 0, true, scene.Muted
	} else {
		p.looks[s.Look] = true
	}
	if s.Look == Dropped {
		p.looks[Dropped] = true
		p.Add(strike(at))
	}
	p.Add(mark, scene.Label(s.text.String(), (at.X0+at.X1)/2, (at.Y0+at.Y1)/2, scene.Middle, valueFont, ink))
}

func strike(at scene.Rect) scene.Mark {
	return scene.Mark{Shape: scene.Rule, At: scene.Rect{X0: at.X0, Y0: at.Y1, X1: at.X1, Y1: at.Y0}, Color: scene.Grid, Stroke: 1.2}
}

// links draws the links between rows. Edges holds the right edge of each stage.
func (p *mappingPage) links(edges []float64) {
	pair := func(link Link) Link {
		link.From.Row, link.To.Row = 0, 0
		return link
	}
	counts := map[Link]int{}
	for _, link := range p.Links {
		counts[pair(link)]++
	}
	for _, link := range p.Links {
		rows := len(p.Stages[link.From.Stage][link.From.Panel].Rows) + len(p.Stages[link.To.Stage][link.To.Panel].Rows)
		from, to, cell := p.rows[link.From], p.rows[link.To], p.row(link.From).Whole
		if p.reversed && p.row(link.To).Whole.Look == Own {
			cell = p.row(link.To).Whole
		}
		mark, _ := paint(cell.Look, cell.Hue, scene.Rect{X0: from.X1 + 5, Y0: from.Y0, X1: edges[link.From.Stage] + 8, Y1: from.Y0})
		mark.Shape, mark.Fill, mark.Dashed, mark.Stroke = scene.Rule, 0, false, 1.8
		if counts[pair(link)] > rows {
			mark.Stroke = 0.6 // a tangle stays in the background
		}
		p.Add(mark)
		mark.Shape, mark.At = scene.Link, scene.Rect{X0: mark.At.X1, Y0: from.Y0, X1: to.X0 - 4, Y1: to.Y0}
		p.Add(mark)
	}
}

func (p *mappingPage) legend() {
	x := float64(margin)
	for look, words := range []string{Mixed: "from several items, or one not drawn", Fill: "fill, from no row", Dropped: "dropped"} {
		if look := Look(look); look != Own && p.looks[look] && p.looks[Own] {
			mark, _ := paint(look, 0, box(x, p.Height+4, 20, 12))
			if p.Add(mark, scene.Label(words, x+26, p.Height+10, scene.Start, smallFont, scene.Muted)); look == Dropped {
				p.Add(strike(mark.At))
			}
			x += 26 + smallFont.Measure(words) + 18
		}
	}
	if p.Height += 6; x > margin {
		p.Height += lineHeight + 4
	}
}
