package figure

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lines draws each level's histogram on its side, and its padding below.
func (s *Spread) Lines(width, _ int) []styled.Line {
	lines := s.lines(width)
	for _, d := range s.Levels {
		lines = append(lines, nil, styled.Strong.Of(d.title()))
		if d.count > 0 {
			lines = slices.Concat(lines, styled.Plain.Of(d.summary()).Wrap(width, 2), d.histogram(14).lines(width), d.paddingLines(width))
		}
	}
	return lines
}

func (d Distribution) paddingLines(width int) []styled.Line {
	const orderWidth = len("unsorted ")
	barWidth := max(min(width-orderWidth-len(d.paddings[0].String())-1, 32), 8)
	columns := func(slots int) int { return int(float64(slots)/float64(d.mostSlots())*float64(barWidth) + 0.5) }
	lines := styled.Faint.Of(d.paddingTitle()+": █ data ░ padding").Wrap(width, 2)
	for _, p := range d.paddings {
		slots := styled.Concat(styled.Hue(0).Repeat("█", columns(d.total)), styled.Hue(1).Repeat("░", columns(p.slots)-columns(d.total)))
		line := styled.Concat(styled.Plain.Of(p.order).Left(orderWidth), slots.Left(barWidth+1), styled.Plain.Of(p.String()))
		lines = append(lines, line.Wrap(width, orderWidth)...)
	}
	return lines
}
