package figure

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Cover shows how levels of offsets, which may be faulty, lay sequences over what they group.
type Cover struct {
	Heading
	Levels []Covering
}

// Covering is one level of offsets over Count entries.
type Covering struct {
	Name, Below string // of the level, and of what it groups
	Offsets     []int
	Count       int
	Preview     Preview // of an entry
	Faults      []Fault // the first few
	Remarks     []string
}

// Fault is what is wrong with the offset at a position.
type Fault struct {
	Position int
	Text     string
}

// sequence returns the one that a fault spoils: the first if it is at the start, else the one that it ends.
func (f Fault) sequence() int { return max(f.Position-1, 0) }

// strip is the part of a level that is drawn: some sequences, over the stretches between their offsets.
type strip struct {
	*Covering
	shown     []int       // sequences
	column    map[int]int // of each offset that is drawn
	stretches []stretch
	width     int
}

// stretch is one entry, several left out, or places where there is none.
type stretch struct {
	from, to int
	label    styled.Line
	kind     stretchKind
}

type stretchKind uint8

const (
	covered stretchKind = iota
	skipped             // several entries, not drawn singly
	stray               // entries before the first offset or after the last
	outside
)

const (
	outsideLabel = "none"
	mostShown    = 12
)

// strip shows as many sequences around the faults, and as many single entries, as fit in a width.
func (c *Covering) strip(width int) strip {
	const mostSingles = 16
	wanted := c.byInterest()
	var s strip
	for keep := len(wanted); ; keep-- {
		for singles := mostSingles; singles > 0; singles /= 2 {
			if s = c.layOut(slices.Sorted(slices.Values(wanted[:keep])), singles); s.width <= width {
				return s
			}
		}
		if keep <= 1 {
			return s
		}
	}
}

// byInterest lists the sequences worth showing: those at fault, then their neighbours, then the ends.
func (c *Covering) byInterest() (wanted []int) {
	n := len(c.Offsets) - 1
	want := func(i int) {
		if i >= 0 && i < n && len(wanted) < mostShown && !slices.Contains(wanted, i) {
			wanted = append(wanted, i)
		}
	}
	for _, distance := range []int{0, -1, 1} {
		for _, f := range c.Faults {
			want(f.sequence() + distance)
		}
	}
	if n <= mostShown || c.Faults == nil {
		for _, i := range styled.Ends(max(n, 0), mostShown) {
			want(i)
		}
	}
	return wanted
}

// layOut gives the entries between two drawn offsets a cell each if there are no more than singles.
func (c *Covering) layOut(shown []int, singles int) strip {
	edges, first, last := []int{0, c.Count}, c.Count, c.Count
	if len(c.Offsets) > 0 {
		first, last = c.Offsets[0], c.Offsets[len(c.Offsets)-1]
	}
	if len(c.Offsets) == 1 {
		edges = append(edges, first)
	}
	for _, i := range shown {
		edges = append(edges, c.Offsets[i], c.Offsets[i+1])
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)

	s := strip{Covering: c, shown: shown, column: map[int]int{edges[0]: 0}}
	add := func(from, to int, kind stretchKind, label styled.Line) {
		if kind != outside && (to <= first || from >= last) {
			kind = stray
		}
		s.stretches = append(s.stretches, stretch{from, to, label, kind})
		s.width += max(label.Width()+trim, len(strconv.Itoa(from))+1, len(strconv.Itoa(to))+1)
		s.column[to] = s.width
	}
	for k, to := range edges[1:] {
		switch from := edges[k]; {
		case from < 0 || to > c.Count:
			add(from, to, outside, styled.Absent.Of(outsideLabel))
		case to-from > singles:
			add(from, to, skipped, styled.Cut(to-from))
		default:
			for i := from; i < to; i++ {
				add(i, i+1, covered, c.Preview(i, rowWidth))
			}
		}
	}
	s.width += len(strconv.Itoa(edges[len(edges)-1]))
	return s
}

// edges returns the drawn offsets in order.
func (s strip) edges() []int {
	if s.stretches == nil {
		return []int{0}
	}
	edges := []int{s.stretches[0].from}
	for _, stretch := range s.stretches {
		edges = append(edges, stretch.to)
	}
	return edges
}

// sequenceName leaves long offsets to the ruler, so that the sequences have room.
func (c *Covering) sequenceName(i int) string {
	if c.Count >= 1000 {
		return fmt.Sprint("#", i)
	}
	return fmt.Sprintf("#%d: %d to %d", i, c.Offsets[i], c.Offsets[i+1])
}

// nameWidth returns the columns that the names of the lines may take.
func (c *Covering) nameWidth() int {
	names := []string{c.Below, "offsets"}
	for _, i := range c.byInterest() {
		names = append(names, c.sequenceName(i))
	}
	return widest(names)
}

// marks returns the letters of a sequence's faults.
func (c *Covering) marks(sequence int) (letters string) {
	for k, f := range c.Faults {
		if f.sequence() == sequence {
			letters += faultLetter(k)
		}
	}
	return letters
}

func (c *Covering) marksWidth() (width int) {
	for _, f := range c.Faults {
		width = max(width, len(c.marks(f.sequence())))
	}
	return width
}

func faultLetter(k int) string { return "(" + string(rune('a'+k)) + ")" }

// findings returns the faults under their letters, and the remarks.
func (c *Covering) findings() (texts []string) {
	for k, f := range c.Faults {
		texts = append(texts, faultLetter(k)+" "+f.Text)
	}
	return append(texts, c.Remarks...)
}
