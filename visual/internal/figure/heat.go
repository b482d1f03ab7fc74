package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Heat shows rows of numbers, which may differ in length, as shaded cells.
type Heat struct {
	Heading
	Offsets device.Buffer // of the rows
	Values  Numbers
}

// blocks is a heat map at a size that can be drawn. A block is the mean of the finite values that it covers.
type blocks struct {
	down, across run
	cells        []block
	means        census
	all          census
}

// run divides count things into blocks of step.
type run struct{ count, step int }

func newRun(count, limit int) run { return run{count, max((count+limit-1)/limit, 1)} }

func (r run) blocks() int { return (r.count + r.step - 1) / r.step }

func (r run) names(noun string) (names []string) {
	for start := 0; start < r.count; start += r.step {
		if end := min(start+r.step, r.count) - 1; end > start {
			names = append(names, fmt.Sprintf("%ss %d to %d", noun, start, end))
		} else {
			names = append(names, fmt.Sprint(noun, " ", start))
		}
	}
	return names
}

type block struct {
	census
	mean float64
}

// spoilt reports whether the block holds a NaN or an infinity, which no mean may hide.
func (b block) spoilt() bool { return b.nans+b.infinities > 0 }

func (b block) String() string {
	switch {
	case b.count == 0 && b.nans+b.infinities+b.nulls == 1:
		return strings.TrimPrefix(b.unplaced(), "1 ")
	case b.count == 0:
		return b.unplaced()
	case b.count == 1 && b.unplaced() == "":
		return number(b.mean)
	}
	return strings.TrimSuffix("mean "+number(b.mean)+"; "+b.unplaced(), "; ")
}

func (h *Heat) blocks(rows, columns int) blocks {
	s := h.Values.sample()
	_, longest := device.LengthRange(h.Offsets)
	b := blocks{down: newRun(h.Offsets.Len()-1, rows), across: newRun(longest, columns), all: s.census}
	n := b.down.blocks() * b.across.blocks()
	if n == 0 {
		return b
	}
	cells := b.cellsOf(h.Offsets, s.values.Len())
	values, shrink := s.finiteOr(0), 1.0
	if max(-s.least, s.greatest) > 1e290 { // their sums could overflow
		shrink = 0x1p-64
		values = mapped(device.Mul, values, shrink)
	}
	totals := sums[float64](cells, values, n)
	for i, c := range s.censuses(cells, n) {
		cell := block{census: c}
		if c.count > 0 {
			cell.mean = min(max(totals[i]/float64(c.count)/shrink, s.least), s.greatest)
			b.means.add(cell.mean)
		}
		b.cells = append(b.cells, cell)
	}
	return b
}

// cellsOf returns the block of each of n values in rows.
func (b blocks) cellsOf(offsets device.Buffer, n int) device.Buffer {
	dev := offsets.Device()
	cells, firsts := device.Iota(dev, n, 0, 1), device.Iota(dev, b.down.count, 0, 1)
	dev.Spread(device.Sub, cells, cells, offsets.Starts(), offsets)
	if b.across.step > 1 {
		update(device.Div, cells, b.across.step)
	}
	update(device.Div, firsts, b.down.step)
	update(device.Mul, firsts, b.across.blocks())
	dev.Spread(device.Add, cells, cells, firsts, offsets)
	return cells
}

// ends returns what the palest and the darkest shade stand for. Where signs are mixed, zero is palest.
func (b blocks) ends() (pale, dark float64) {
	switch least, greatest := tame(b.means.least), tame(b.means.greatest); {
	case least < 0 && greatest > 0 || least == greatest:
		return 0, max(-least, greatest)
	case least < 0:
		return -greatest, -least
	default:
		return least, greatest
	}
}

// shade returns a value's shade out of some, with the value's sign. Every value has at least the first.
func (b blocks) shade(v float64, shades int) int {
	shade := 1
	if pale, dark := b.ends(); dark > pale {
		shade += int((math.Abs(tame(v))-pale)/(dark-pale)*float64(shades-1) + 0.5)
	}
	if v < 0 {
		return -shade
	}
	return shade
}

// legend returns values from the least drawn to the greatest.
func (b blocks) legend(count int) (values []float64) {
	least, greatest := tame(b.means.least), tame(b.means.greatest)
	for k := range count {
		values = append(values, min(least+(greatest-least)*float64(k)/float64(count-1), greatest))
	}
	return values
}

// annotated returns the heading, with a key to how what is not finite is marked.
func (h *Heat) annotated(b blocks, spoiltMark, nullMark string) Heading {
	notes := slices.Clone(h.Notes)
	if b.down.step*b.across.step > 1 && len(b.cells) > 0 {
		notes = append(notes, fmt.Sprintf("each cell is the mean of up to %s by %s; single values run from %s to %s",
			styled.Counted(b.down.step, "row"), styled.Counted(b.across.step, "column"), number(b.all.least), number(b.all.greatest)))
	}
	if unplaced := b.all.unplaced(); unplaced != "" {
		var key []string
		if b.all.nans+b.all.infinities > 0 {
			key = append(key, spoiltMark+" marks a NaN or an infinity")
		}
		if b.all.nulls > 0 {
			key = append(key, nullMark+" marks a cell with only nulls")
		}
		notes = append(notes, unplaced+": "+strings.Join(key, ", and "))
	}
	return Heading{h.Title, notes}
}
