package figure

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Nest shows levels as bands of spans, each span above what it holds, with the offsets at its edges.
type Nest struct {
	Heading
	Count int     // of items
	Top   []*Band // what an item is made of: one band, or one for each field
}

// Band is a level, or a column of rows.
type Band struct {
	Name    string
	Preview Preview
	Null    func(i int) bool

	// The rest is set for a level.
	Count   int
	Offset  func(i int) int
	Lengths func() device.Buffer
	Below   []*Band
}

func (b *Band) isLevel() bool { return b.Offset != nil }

// bands lists the bands from top to bottom.
func bands(group []*Band) []*Band {
	var all []*Band
	for _, b := range group {
		all = append(append(all, b), bands(b.Below)...)
	}
	return all
}

type spanKind uint8

const (
	entry  spanKind = iota // a sequence or a row
	cut                    // entries left out
	hollow                 // the nothing that an empty sequence holds
)

// span is a part of a band, between two columns of text.
type span struct {
	kind         spanKind
	index, count int
	x0, x1       int
	hue          int
	label        styled.Line
}

// layout places the entries of a nest that fit in a width.
type layout struct {
	keep    []int // entries shown of each sequence, by depth
	longest []int // sequence met so far, by depth
	spans   map[*Band][]span
	width   int
	cutTrim int // what trim is to a label, for the mark of a cut
}

const (
	hollowLabel = "empty" // in a picture, whose font may lack ∅
	rowWidth    = 14      // columns for the value of a row
	trim        = 3       // a span's border, and a space on each side of its label
)

// arrange shows one more entry at each depth in turn, the outermost first, for as long as all fits.
func (n *Nest) arrange(width, cutTrim int) layout {
	depths := depth(n.Top)
	l := layout{keep: slices.Repeat([]int{1}, depths), longest: make([]int, depths), spans: map[*Band][]span{}, cutTrim: cutTrim}
	_, l.width = l.run(n.Top, 0, n.Count, 0)
	for grew := true; grew; {
		grew = false
		for d := range l.keep {
			// One more entry may not fit where two do, which take away the mark of a cut.
			for step := 1; step <= 2 && l.keep[d] < l.longest[d]; step++ {
				l.keep[d] += step
				if _, needed := l.run(n.Top, 0, n.Count, 0); needed <= width {
					l.width, grew = needed, true
					break
				}
				l.keep[d] -= step
			}
		}
	}
	l.place(n.Top, 0, n.Count, 0, 0, l.width, -1)
	return l
}

func depth(group []*Band) int {
	deepest := 0
	for _, b := range group {
		if b.isLevel() {
			deepest = max(deepest, depth(b.Below))
		}
	}
	return deepest + 1
}

// run returns the spans of entries start to end, from column 0 and at their least widths, and their
// total width. The bands of a group share these spans.
func (l *layout) run(group []*Band, start, end, depth int) (spans []span, width int) {
	next := start
	l.longest[depth] = max(l.longest[depth], end-start)
	add := func(kind spanKind, count, least int) {
		for _, b := range bands(group) {
			if b.isLevel() {
				least = max(least, len(strconv.Itoa(b.Offset(b.Count)))+1)
			}
		}
		spans = append(spans, span{kind: kind, index: next, count: count, x0: width, x1: width + least})
		next, width = next+count, width+least
	}
	if start == end {
		add(hollow, 0, len(hollowLabel)+trim)
	}
	styled.Walk(end-start, styled.Ends(end-start, l.keep[depth]), func(int) {
		least := 0
		for _, b := range group {
			least = max(least, b.label(next).Width()+trim)
			if b.isLevel() {
				_, inside := l.run(b.Below, b.Offset(next), b.Offset(next+1), depth+1)
				least = max(least, inside)
			}
		}
		add(entry, 1, least)
	}, func(count int) { add(cut, count, styled.Cut(count).Width()+l.cutTrim) })
	return spans, width
}

// place stretches a run between two columns, and records it and all that it holds. Each item has a
// hue of its own, which a negative hue asks for.
func (l *layout) place(group []*Band, start, end, depth, x0, x1, hue int) {
	spans, width := l.run(group, start, end, depth)
	for k, s := range spans {
		s.x0, s.x1, s.hue = x0+s.x0*(x1-x0)/width, x0+s.x1*(x1-x0)/width, hue
		if hue < 0 {
			s.hue = k
		}
		for _, b := range group {
			switch s.kind {
			case entry:
				s.label = b.label(s.index)
			case cut:
				s.label = styled.Cut(s.count)
			case hollow:
				s.label = styled.Absent.Of("∅")
			}
			l.spans[b] = append(l.spans[b], s)
			if s.kind == entry && len(b.Below) > 0 && !b.Null(s.index) {
				l.place(b.Below, b.Offset(s.index), b.Offset(s.index+1), depth+1, s.x0, s.x1, s.hue)
			}
		}
	}
}

// label returns a row's value or a sequence's index.
func (b *Band) label(i int) styled.Line {
	if !b.isLevel() || b.Null(i) {
		return b.Preview(i, rowWidth)
	}
	return styled.Plain.Of("#" + strconv.Itoa(i))
}

// edge is an offset, and the column where it falls.
type edge struct{ offset, x int }

// edges returns the offsets at the edges of a level's spans.
func (l *layout) edges(b *Band) []edge {
	var edges []edge
	spans := l.spans[b]
	for k, s := range spans {
		if s.kind == hollow && s.x0 > 0 {
			continue // it has no offset of its own
		}
		edges = append(edges, edge{b.Offset(s.index), s.x0})
		if k+1 == len(spans) || spans[k+1].x0 > s.x1 || spans[k+1].kind == hollow {
			edges = append(edges, edge{b.Offset(s.index + s.count), s.x1})
		}
	}
	return edges
}

// profiles returns every length of the levels that are not shown in full.
func (l *layout) profiles(all []*Band) []profile {
	const most = 3
	var profiles []profile
	for _, b := range all {
		if !b.isLevel() || len(profiles) == most {
			continue
		}
		p := profile{name: b.Name + " lengths", preview: b.Preview}
		for _, s := range l.spans[b] {
			if s.kind == entry {
				p.marked = append(p.marked, marker{s.index, s.hue})
			}
		}
		if len(p.marked) < b.Count {
			p.lengths = b.Lengths()
			profiles = append(profiles, p)
		}
	}
	return profiles
}

func (b *Band) tip(s span) string {
	switch {
	case s.kind == hollow:
		return "an empty sequence holds nothing"
	case s.kind == cut:
		return fmt.Sprintf("%s\nindices %d to %d are not drawn", b.Name, s.index, s.index+s.count-1)
	case !b.isLevel():
		return fmt.Sprintf("%s, index %d\n%v", b.Name, s.index, b.Preview(s.index, tipWidth))
	}
	start, end := b.Offset(s.index), b.Offset(s.index+1)
	return fmt.Sprintf("%s, index %d\nlength %s, offsets %d to %d\n%v",
		b.Name, s.index, styled.Count(end-start), start, end, b.Preview(s.index, tipWidth))
}
