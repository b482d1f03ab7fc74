package figure

import (
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Scene draws each band as a row of boxes.
func (n *Nest) Scene() *scene.Scene {
	const bandHeight, offsetsHeight, longestName, mostStretch = 26, 22, 22, 1.8
	all := bands(n.Top)
	nameColumns := min(max(widestName(all), len("offsets")), longestName)
	left := margin + labelFont.Advance()*1.1*float64(nameColumns) + 16
	room := pageWidth - margin - left - valueFont.Advance()*float64(overhang(all))/2
	l := n.arrange(int(room/valueFont.Advance()), 2)
	unit := min(room/float64(l.width), mostStretch*valueFont.Advance())
	x := func(column int) float64 { return left + unit*float64(column) }

	s := n.page()
	for _, b := range all {
		if b.isLevel() {
			s.Add(scene.Label("offsets", margin, s.Height+9, scene.Start, smallFont, scene.Muted))
			for _, e := range l.edges(b) {
				s.Add(scene.Label(strconv.Itoa(e.offset), x(e.x), s.Height+9, scene.Middle, valueFont, scene.Ink),
					scene.Mark{Shape: scene.Rule, At: box(x(e.x), s.Height+17, 0, 5), Color: scene.Muted, Stroke: 1})
			}
			s.Height += offsetsHeight
		}
		middle := s.Height + bandHeight/2
		s.Add(scene.Label(styled.Plain.Of(b.Name).Shorten(nameColumns).String(), margin, middle, scene.Start, labelFont, scene.Ink))
		for _, span := range l.spans[b] {
			look := scene.Mark{At: box(x(span.x0)+1.5, s.Height, x(span.x1)-x(span.x0)-3, bandHeight), Tip: b.tip(span)}
			label, ink := span.label.String(), scene.Ink
			switch {
			case span.kind == hollow:
				label = hollowLabel
				fallthrough
			case span.kind == cut || b.Null(span.index):
				look.Color, look.Stroke, look.Dashed, ink = scene.Muted, 1, true, scene.Muted
			case b.isLevel():
				look.Color, look.Fill, look.Stroke = scene.Hue(span.hue), 1.6*wash, 1.2
			default:
				look.Color, look.Fill, look.Stroke = scene.Hue(span.hue), wash/2, 1
			}
			s.Add(look, scene.Label(label, (look.At.X0+look.At.X1)/2, middle, scene.Middle, valueFont, ink))
		}
		s.Height += bandHeight + 4
	}
	s.Height += 12
	for _, p := range l.profiles(all) {
		addProfiles(s, p)
	}
	return s
}
