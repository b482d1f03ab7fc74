package figure

import (
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lines draws each sequence as an arrow from its first offset to its last, under what it should cover.
func (c *Cover) Lines(width, _ int) []styled.Line {
	lines := c.lines(width)
	for _, level := range c.Levels {
		lines = append(append(lines, nil), styled.Strong.Of(level.Name).Wrap(width, 2)...)
		lines = append(lines, level.lines(width)...)
		for _, text := range level.findings() {
			lines = append(lines, styled.Plain.Of(text).Wrap(width, 4)...)
		}
	}
	return lines
}

func (c *Covering) lines(width int) []styled.Line {
	inset := c.nameWidth() + 2
	s := c.strip(width - inset - styled.Width(" ✗") - c.marksWidth())
	var offsets, entries styled.Line
	for _, edge := range s.edges() {
		offsets = styled.Concat(offsets.Left(s.column[edge]), styled.Plain.Of(strconv.Itoa(edge)))
	}
	for _, stretch := range s.stretches {
		fill := " "
		if stretch.kind == stray {
			fill = "!"
		}
		entries = styled.Concat(entries, styled.Faint.Of("│"), stretch.label.Centre(s.column[stretch.to]-s.column[stretch.from]-1, fill, styled.Absent))
	}
	lines := []styled.Line{
		styled.Concat(styled.Faint.Of("offsets").Left(inset), offsets),
		styled.Concat(styled.Strong.Of(c.Below).Left(inset), entries, styled.Faint.Of("│")),
	}
	styled.Walk(len(c.Offsets)-1, s.shown, func(i int) {
		style, shaft, marks := styled.Hue(0), "─", c.marks(i)
		if marks != "" {
			style, shaft, marks = styled.Hue(5), "═", " ✗"+marks
		}
		x0, x1 := s.column[c.Offsets[i]], s.column[c.Offsets[i+1]]
		arrow := style.Of("∅")
		if x0 < x1 {
			arrow = styled.Concat(style.Of("├"), style.Repeat(shaft, x1-x0-1), style.Of("┤"))
		} else if x0 > x1 {
			arrow = styled.Concat(style.Of("◀"), style.Repeat(shaft, x0-x1-1), style.Of("┤"))
		}
		lines = append(lines, styled.Concat(styled.Plain.Of(c.sequenceName(i)).Left(inset+min(x0, x1)), arrow, styled.Strong.Of(marks)))
	}, func(n int) { lines = append(lines, styled.CutRows(n)) })
	return lines
}
