package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Heat shows rows of numbers, which may differ in length, as shaded cells.
type Heat struct {
	Heading
	Offsets []int // of the rows
	Values  []float64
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
	sum float64
}

func (b block) mean() float64 { return min(max(b.sum/float64(b.count), b.least), b.greatest) }

// spoilt reports whether the block holds a NaN or an infinity, which no mean may hide.
func (b block) spoilt() bool { return b.nans+b.infinities > 0 }

func (b block) String() string {
	switch {
	case b.count == 0 && b.nans+b.infinities+b.nulls == 1:
		return strings.TrimPrefix(b.unplaced(), "1 ")
	case b.count == 0:
		return b.unplaced()
	case b.count == 1 && b.unplaced() == "":
		return number(b.sum)
	}
	return strings.TrimSuffix("mean "+number(b.mean())+"; "+b.unplaced(), "; ")
}

func (h *Heat) blocks(rows, columns int) blocks {
	longest := 0
	for row := range len(h.Offsets) - 1 {
		longest = max(longest, h.Offsets[row+1]-h.Offsets[row])
	}
	b := blocks{down: newRun(len(h.Offsets)-1, rows), across: newRun(longest, columns)}
	b.cells = make([]block, b.down.blocks()*b.across.blocks())
	for row := range b.down.count {
		i := row / b.down.step * b.across.blocks()
		for part := range slices.Chunk(h.Values[h.Offsets[row]:h.Offsets[row+1]], b.across.step) {
			b.cells[i].add(part...)
			for _, v := range part {
				if finite(v) {
					b.cells[i].sum += v
				}
			}
			i++
		}
	}
	b.all.add(h.Values...)
	for _, cell := range b.cells {
		if cell.count > 0 {
			b.means.add(cell.mean())
		}
	}
	return b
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
func (h *Heat) annotated(b blocks, key string) Heading {
	notes := slices.Clone(h.Notes)
	if b.down.step*b.across.step > 1 && len(b.cells) > 0 {
		notes = append(notes, fmt.Sprintf("each cell is the mean of up to %s by %s; single values run from %s to %s",
			styled.Counted(b.down.step, "row"), styled.Counted(b.across.step, "column"), number(b.all.least), number(b.all.greatest)))
	}
	if unplaced := b.all.unplaced(); unplaced != "" {
		notes = append(notes, unplaced+": "+key)
	}
	return Heading{h.Title, notes}
}
