package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// histogram counts values in bins of one round width.
type histogram struct {
	measure, noun string // "length" of a "sequence"
	first, width  float64
	whole         bool
	slack         float64 // the share of its size by which a value may have been rounded down from an edge
	counts        []int
}

func newHistogram(least, greatest float64, t dtype.DType, bins int) histogram {
	h := histogram{whole: !t.IsFloat() && max(-least, greatest) < 1e15}
	if h.whole {
		h.width = scene.RoundStep(greatest-least+1, float64(bins))
	} else {
		lo, hi := roomy(least, greatest)
		h.width = scene.FineStep(hi-lo, float64(bins))
		const mostSlack = 0.05 // of a bin
		h.slack = min(roundingOf(t), mostSlack*h.width/max(-lo, hi))
	}
	h.first = h.multiple(least)
	h.counts = make([]int, int(h.multiple(greatest)-h.first)+1)
	return h
}

// roundingOf returns the relative error of a decimal number that is stored in a dtype and then divided.
func roundingOf(t dtype.DType) float64 {
	switch t {
	case dtype.BFloat16:
		return 0x1p-8
	case dtype.Float16:
		return 0x1p-11
	case dtype.Float32:
		return 0x1p-24
	}
	return 0x1p-50
}

// multiple returns how many widths from zero a value's bin starts. The slack puts 0.7 in the bin of 0.7.
func (h histogram) multiple(v float64) float64 {
	q := tame(v) / h.width
	return math.Floor(max(q*(1+h.slack), q*(1-h.slack)))
}

// count counts the finite values of each bin.
func (h histogram) count(s sample) {
	values := s.finiteOr(s.least)
	copy(h.counts, device.Download[int](device.CountBy(values, len(h.counts), func(part device.Buffer) device.Buffer { return h.bins(part, s.census) })))
	h.counts[0] -= values.Len() - s.count
}

// bins returns the bin of each value, by those steps of multiple that can matter in their range.
func (h histogram) bins(values device.Buffer, c census) device.Buffer {
	if max(-c.least, c.greatest) > tamest {
		values = mapped(device.Min, mapped(device.Max, values, -tamest), tamest)
	}
	q := mapped(device.Div, values, h.width)
	if c.least >= 0 {
		update(device.Mul, q, 1+h.slack)
	} else {
		q.Device().Map(device.Max, q, mapped(device.Mul, q, 1+h.slack), mapped(device.Mul, q, 1-h.slack))
	}
	q.Device().Map(device.Floor, q, q, device.Buffer{})
	update(device.Sub, q, h.first)
	return device.Cast(q, dtype.Int64)
}

func (h histogram) start(bin int) float64 { return (h.first + float64(bin)) * h.width }

func (h histogram) label(bin int) string {
	switch start, end := h.start(bin), h.start(bin+1); {
	case !h.whole:
		return tickLabel(start, h.width) + " to " + tickLabel(end, h.width)
	case h.width == 1:
		return number(start)
	case h.first < 0:
		return number(start) + " to " + number(end-1)
	default:
		return number(start) + "–" + number(end-1)
	}
}

// lines draws the histogram on its side.
func (h histogram) lines(width int) []styled.Line {
	most, labels := slices.Max(h.counts), make([]string, len(h.counts))
	for bin := range labels {
		labels[bin] = h.label(bin)
	}
	labelWidth := max(widest(labels), len(h.measure))
	barWidth := max(min(width-labelWidth-len(styled.Count(most))-3, 48, 4*most), 1)
	lines := []styled.Line{styled.Concat(styled.Faint.Of(h.measure).Right(labelWidth), styled.Faint.Of(" │"+h.noun+"s"))}
	for bin, count := range h.counts {
		lines = append(lines, styled.Concat(styled.Plain.Of(labels[bin]).Right(labelWidth), styled.Faint.Of(" │"),
			styled.Hue(0).Of(styled.Bar(count, most, barWidth)), styled.Plain.Of(" "+styled.Count(count))))
	}
	return lines
}

// histogramTop is the room above a histogram's frame.
const histogramTop = 36

// draw puts the histogram below what a page has, up to a right edge. It leaves the page's height alone.
func (h histogram) draw(page *scene.Scene, right, height float64) {
	most := float64(slices.Max(h.counts))
	left := margin + max(axisWidth, smallFont.Measure(number(most))+14)
	plot := scene.Plot{Frame: box(left, page.Height+histogramTop, right-left, height), XMax: float64(len(h.counts)), YMax: most, BareX: true}
	for bin, count := range h.counts {
		if count > 0 {
			// The outline keeps a bar of one in a million in sight.
			plot.Marks = append(plot.Marks, scene.Mark{At: box(float64(bin)+0.1, 0, 0.8, float64(count)), Color: scene.Hue(0), Fill: 0.85, Stroke: 1})
		}
	}
	for bin, count := range h.counts {
		plot.Marks = append(plot.Marks, scene.Mark{
			At: box(float64(bin), 0, 1, most), Color: scene.Hue(0), Tip: fmt.Sprintf("%s %s\n%s", h.measure, h.label(bin), styled.Counted(count, h.noun)),
		})
	}
	page.Plots = append(page.Plots, plot)

	lo, hi := h.start(0), h.start(len(h.counts))
	step := scene.FineStep(hi-lo, (right-left)/max(50, smallFont.Measure(tickLabel(hi, h.width))+24))
	if h.whole {
		lo, hi, step = lo-0.5, hi-0.5, max(step, 1) // a whole number stands under the middle of its bar
	}
	for k := math.Ceil(lo/step - 1e-9); k <= hi/step+1e-9; k++ {
		page.Add(scene.Label(tickLabel(k*step, step), left+(k*step-lo)/(hi-lo)*(right-left), plot.Frame.Y1+13, scene.Middle, smallFont, scene.Muted))
	}
	page.Add(scene.Label(h.noun+"s", margin, page.Height+17, scene.Start, smallFont, scene.Muted),
		scene.Label(h.measure, (left+right)/2, plot.Frame.Y1+scene.AxisHeight+8, scene.Middle, smallFont, scene.Muted))
}

// Tally shows how values are distributed.
type Tally struct {
	Heading
	coarse, fine histogram // for a terminal and for a picture
}

// NewTally counts values.
func NewTally(heading Heading, values Numbers) *Tally {
	c := values.sample()
	t, facts := &Tally{Heading: heading}, []string{styled.Counted(c.count, "value")}
	if c.count > 0 {
		counted := func(bins int) histogram {
			h := newHistogram(c.least, c.greatest, values.Data.DType(), bins)
			h.measure, h.noun = "value", "element"
			h.count(c)
			return h
		}
		t.coarse, t.fine = counted(16), counted(min(max(2*int(math.Sqrt(float64(c.count))), 16), 64))
		mean := fold(device.Sum, c.finiteOr(0)) / float64(c.count)
		if !finite(mean) {
			mean = fold(device.Sum, mapped(device.Div, c.finiteOr(0), float64(c.count)))
		}
		facts = append(facts, "least "+number(c.least), "mean "+number(mean), "greatest "+number(c.greatest))
	}
	t.Notes = append(t.Notes, strings.Join(facts, ", "))
	if unplaced := c.unplaced(); unplaced != "" {
		t.Notes = append(t.Notes, "not drawn: "+unplaced)
	}
	return t
}

// Lines draws a bar on each line.
func (t *Tally) Lines(width, _ int) []styled.Line {
	if t.coarse.counts == nil {
		return t.lines(width)
	}
	return slices.Concat(t.lines(width), []styled.Line{nil}, t.coarse.lines(width))
}

// Scene draws upright bars.
func (t *Tally) Scene() *scene.Scene {
	const height = 180
	page := t.page()
	if t.fine.counts != nil {
		page.Height -= 10
		t.fine.draw(page, pageWidth-2*margin, height)
		page.Height += histogramTop + height + scene.AxisHeight + lineHeight + 4
	}
	return page
}
