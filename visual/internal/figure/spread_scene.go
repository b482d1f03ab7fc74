package figure

import (
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

const (
	histogramHeight = 120
	paddingLeft     = 452
)

// Scene draws each level's histogram beside its padding.
func (s *Spread) Scene() *scene.Scene {
	page := s.page()
	for _, d := range s.Levels {
		paragraph(page, d.title(), labelFont, scene.Ink)
		if d.count > 0 {
			paragraph(page, d.summary(), noteFont, scene.Muted)
			d.histogram(40).draw(page, paddingLeft-36, histogramHeight)
			d.drawPadding(page)
			page.Height += histogramTop + histogramHeight + scene.AxisHeight + lineHeight
		}
		page.Height += 8
	}
	return page
}

func (d Distribution) drawPadding(page *scene.Scene) {
	const barHeight, width = 24, pageWidth - margin - paddingLeft
	scale := width / float64(d.mostSlots())
	page.Add(scene.Label(d.paddingTitle(), paddingLeft, page.Height+17, scene.Start, smallFont, scene.Muted))
	data := scene.Mark{Color: scene.Hue(0), Fill: 0.85, Stroke: 1}
	waste := scene.Mark{Color: scene.Hue(1), Fill: wash, Stroke: 1, Dashed: true}
	y := page.Height + 40
	for _, p := range d.paddings {
		data.At, data.Tip = box(paddingLeft, y+11, scale*float64(d.total), barHeight), styled.Counted(d.total, "slot")+" of data"
		waste.At, waste.Tip = box(data.At.X1, y+11, scale*float64(p.waste), barHeight), styled.Counted(p.waste, "slot")+" of padding"
		page.Add(waste, data,
			scene.Label(p.order, paddingLeft, y, scene.Start, labelFont, scene.Ink),
			scene.Label(p.String(), paddingLeft, y+barHeight+23, scene.Start, noteFont, scene.Ink))
		y += 70
	}
	data.At, data.Tip = box(pageWidth-margin-112, page.Height+12, 10, 10), ""
	waste.At, waste.Tip = box(pageWidth-margin-58, page.Height+12, 10, 10), ""
	page.Add(data, scene.Label("data", data.At.X1+5, page.Height+17, scene.Start, smallFont, scene.Muted),
		waste, scene.Label("padding", waste.At.X1+5, page.Height+17, scene.Start, smallFont, scene.Muted))
}
