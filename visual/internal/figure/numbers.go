package figure

import (
	"math"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// nullBits is a NaN that arithmetic does not make.
const nullBits = 0x7ff8_0000_6e75_6c6c

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// number writes a value briefly. Whole numbers are never rounded.
func number(v float64) string {
	switch {
	case math.Float64bits(v) == nullBits:
		return "null"
	case (v == math.Trunc(v) || math.Abs(v) >= 1000) && math.Abs(v) < 1e15:
		return styled.Count(int(math.Round(v)))
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// tickLabel writes a multiple of step with the digits that tell it from the next.
func tickLabel(v, step float64) string {
	place := int(math.Floor(math.Log10(step) + 1e-9))
	switch {
	case math.Abs(v) < step/2:
		return "0"
	case math.Abs(v) >= 1e10 || place < -4:
		digits := int(math.Floor(math.Log10(math.Abs(v))+1e-9)) - place + 1
		return strconv.FormatFloat(v, 'g', max(digits, 1), 64)
	case place >= 0:
		return styled.Count(int(math.Round(v)))
	}
	return strconv.FormatFloat(v, 'f', -place, 64)
}

// census is what some numbers span, and how many cannot be placed on an axis.
type census struct {
	count           int // of the finite
	least, greatest float64
	nulls, nans     int
	infinities      int
}

// add takes in finite values.
func (c *census) add(values ...float64) {
	for _, v := range values {
		if c.count++; c.count == 1 {
			c.least, c.greatest = v, v
		}
		c.least, c.greatest = min(c.least, v), max(c.greatest, v)
	}
}

// unplaced counts what is not finite: "2 NaN, 1 null". It is empty if all is.
func (c census) unplaced() string {
	var parts []string
	for k, n := range []int{c.nans, c.infinities, c.nulls} {
		if n > 0 {
			parts = append(parts, styled.Count(n)+" "+[]string{"NaN", "infinite", "null"}[k])
		}
	}
	return strings.Join(parts, ", ")
}

const tamest = 1e300

// tame keeps a value where differences cannot overflow.
func tame(v float64) float64 { return min(max(v, -tamest), tamest) }

// roomy returns a range around least and greatest that is wide enough to divide.
func roomy(least, greatest float64) (lo, hi float64) {
	lo, hi = tame(least), tame(greatest)
	switch size := max(math.Abs(lo), math.Abs(hi)); {
	case size < 1e-280:
		return 0, 1
	case hi-lo < size*1e-12:
		return lo - size/10, hi + size/10
	}
	return lo, hi
}

// scale is an axis with round ticks, on which a value's place is counted in ticks.
type scale struct {
	first, step float64
	ticks       int // beyond the first
	log         bool
}

func newScale(least, greatest float64, ticks int, log bool) scale {
	s := scale{log: log}
	if log {
		least, greatest = math.Log10(least), math.Log10(greatest)
		s.step = scene.RoundStep(greatest-least, float64(ticks))
	} else {
		least, greatest = roomy(least, greatest)
		s.step = scene.FineStep(greatest-least, float64(ticks))
	}
	s.first = math.Floor(least/s.step+1e-9) * s.step
	s.ticks = max(int(math.Ceil((greatest-s.first)/s.step-1e-9)), 1)
	return s
}

// place returns NaN for a value that has no place.
func (s scale) place(v float64) float64 {
	if s.log {
		v = math.Log10(v)
	}
	if !finite(v) {
		return math.NaN()
	}
	return min(max((tame(v)-s.first)/s.step, 0), float64(s.ticks))
}

func (s scale) labels() (labels []string) {
	for tick := range s.ticks + 1 {
		v, step := s.first+float64(tick)*s.step, s.step
		if s.log {
			v = math.Pow10(min(max(int(v), -323), 308))
			step = v
		}
		labels = append(labels, tickLabel(v, step))
	}
	return labels
}

func widest(texts []string) (width int) {
	for _, text := range texts {
		width = max(width, styled.Width(text))
	}
	return width
}
