package figure

import (
	"fmt"
	"math"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lines draws a lone curve in Braille dots, and several in a sign each, since there may be no colour.
func (c *Curves) Lines(width, height int) []styled.Line {
	return append(c.lines(width), c.plotLines(width, height)...)
}

func (c *Curves) plotLines(width, height int) (lines []styled.Line) {
	const widestPlot = 100
	signs := []rune("•×+o*#=^")
	outlines := c.outlines(8 * min(max(width, 1), widestPlot))
	s, longest, summaries := c.survey(outlines)
	for k, summary := range summaries {
		line := styled.Plain.Of(summary)
		if len(c.All) > 1 {
			line = styled.Concat(styled.Hue(k).Of(string(signs[k])+" "), line)
		}
		lines = append(lines, line.Wrap(width, 2)...)
	}
	if longest == 0 {
		return lines
	}
	// A chart that is updated in place has to fit the window.
	labels, pitch := s.labels(), min(max((height-len(lines)-7)/s.ticks, 1), 12/s.ticks+1)
	inset := widest(labels)
	paper := NewCanvas(min(max(width-inset-2, 4), widestPlot), pitch*s.ticks+1)
	for k, o := range outlines {
		sign := signs[k]
		if len(c.All) == 1 {
			sign = 0
		}
		var last scene.Point
		joined := false
		for _, p := range o.points {
			at := scene.Point{float64(p.index) / float64(max(longest-1, 1)), s.place(p.value) / float64(s.ticks)}
			if !joined {
				last = at
			}
			if joined = !math.IsNaN(at[1]); joined {
				paper.stroke(last, at, sign, styled.Hue(k))
			}
			last = at
		}
	}
	for row, line := range paper.cells {
		axis := styled.Faint.Of("│").Right(inset + 2)
		if row%pitch == 0 {
			axis = styled.Faint.Of(labels[s.ticks-row/pitch] + " ┤").Right(inset + 2)
		}
		lines = append(lines, styled.Concat(axis, line))
	}
	return append(lines, styled.Concat(styled.Faint.Of("└").Right(inset+2), styled.Faint.Repeat("─", paper.columns)),
		styled.Concat(styled.Faint.Of("0").Right(inset+3), styled.Faint.Of(fmt.Sprint(max(longest-1, 1))).Right(paper.columns-1)))
}
