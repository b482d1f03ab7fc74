package figure

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// profile is the length of every sequence, in order. A figure that shows only some sequences adds
// one, so that the whole is in view as well.
type profile struct {
	name    string
	lengths device.Buffer // not empty
	preview Preview
	marked  []marker
}

// marker picks out a sequence that the figure shows in full.
type marker struct{ index, hue int }

const (
	profileHeight = 84
	axisWidth     = 48
)

// profileLines draws profiles on one scale, as lines of small bars.
func profileLines(profiles []profile, width int) []styled.Line {
	nameWidth := 0
	for _, p := range profiles {
		nameWidth = max(nameWidth, styled.Width(p.name))
	}
	var all []scene.Bins
	most := 0.0
	for _, p := range profiles {
		bins := scene.Summarise(p.lengths, max(width-nameWidth-2, 1))
		for i := range bins.Sum {
			most = max(most, bins.Mean(i))
		}
		all = append(all, bins)
	}
	steps := []rune("_▁▂▃▄▅▆▇█")
	var lines []styled.Line
	for k, bins := range all {
		spark := make([]rune, len(bins.Sum))
		for i := range spark {
			spark[i] = steps[int(math.Ceil(bins.Mean(i)/max(most, math.SmallestNonzeroFloat64)*8))]
		}
		lines = append(lines, styled.Concat(styled.Faint.Of(profiles[k].name).Left(nameWidth+2), styled.Plain.Of(string(spark))))
	}
	return lines
}

// addProfiles draws profiles side by side and on one scale, at the bottom of a scene.
func addProfiles(s *scene.Scene, profiles ...profile) {
	const gutter = 28
	most := 0
	for _, p := range profiles {
		_, longest := device.Extent(p.lengths, device.Buffer{})
		most = max(most, longest)
	}
	inset := max(axisWidth, smallFont.Measure(styled.Count(most))+14)
	pitch := (pageWidth - 2*margin + gutter) / float64(len(profiles))
	for k, p := range profiles {
		x := margin + pitch*float64(k)
		plot := scene.Plot{
			Frame: box(x+inset, s.Height+30, pitch-gutter-inset-8, profileHeight),
			XMin:  -0.5, XMax: float64(p.lengths.Len()) - 0.5, YMax: float64(most),
			Series: &scene.Series{Values: p.lengths, Noun: "length", Detail: func(i int) string { return p.preview(i, tipWidth).String() }},
		}
		for _, m := range p.marked {
			at := box(float64(m.index)-0.5, 0, 1, float64(p.lengths.Int(m.index)))
			plot.Marks = append(plot.Marks, scene.Mark{At: at, Color: scene.Hue(m.hue), Fill: 1, Stroke: 1.5})
		}
		caption := p.name + ", by index"
		if plot.Shared() {
			caption += " (solid: mean; faint: longest)"
		}
		s.Add(scene.Label(caption, x, s.Height+10, scene.Start, noteFont, scene.Muted))
		s.Plots = append(s.Plots, plot)
	}
	s.Height += 30 + profileHeight + scene.AxisHeight + scene.ZoomHeight
}
