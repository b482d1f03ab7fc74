package figure

import (
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// wire joins, in text, an item before to the items that came from it. It runs level to a lane of its
// own, along that, and level again to each of them.
type wire struct {
	from int   // a line
	to   []int // lines, ascending
	lane int
	uses int // counting items that are not shown
}

func (w wire) extent() (top, bottom int) { return min(w.from, w.to[0]), max(w.from, w.to[len(w.to)-1]) }

// note marks a repeated item.
func (w wire) note() string {
	if w.uses < 2 {
		return ""
	}
	return "×" + styled.Count(w.uses)
}

// glyph returns the character of the wire's lane on a line.
func (w wire) glyph(line int) string {
	left, right := line == w.from, slices.Contains(w.to, line)
	glyphs := []string{"╭", "├", "╰"}
	switch {
	case left:
		glyphs = []string{"╮", "┤", "╯"}
	case !right:
		return "│"
	}
	switch top, bottom := w.extent(); line {
	case top:
		return glyphs[0]
	case bottom:
		return glyphs[2]
	}
	return glyphs[1]
}

// route gives each item before a wire, in the first lane that is free all along it.
func (s selection) route() (wires []wire, lanes int) {
	for k, i := range s.before {
		wires = append(wires, wire{from: 1 + 2*k, uses: s.Uses.Int(i)})
	}
	for k, i := range s.after {
		w := &wires[s.hue(s.Source.Int(i))]
		w.to = append(w.to, 2+2*k)
	}
	for k := range wires {
		w := &wires[k]
		if w.to == nil {
			continue
		}
		top, bottom := w.extent()
		inTheWay := func(other wire) bool {
			if other.to == nil || other.lane != w.lane {
				return false
			}
			otherTop, otherBottom := other.extent()
			return otherTop <= bottom && top <= otherBottom
		}
		for slices.ContainsFunc(wires[:k], inTheWay) {
			w.lane++
		}
		lanes = max(lanes, w.lane+1)
	}
	return wires, lanes
}

// wires draws the wires on count lines of one width.
func (s selection) wires(count, width int) []styled.Line {
	wires, lanes := s.route()
	firstLane, pitch := 1, 2
	for _, w := range wires {
		firstLane = max(firstLane, styled.Width(w.note())+1)
	}
	if lanes*pitch > width/5 {
		pitch = 1
	}
	columns := max(firstLane+lanes*pitch+1, 4)
	grid := make([]styled.Line, count)
	for line := range grid {
		grid[line] = slices.Repeat(styled.Spaces(1), columns)
	}
	put := func(line, column int, text string, style styled.Style) {
		for k, r := range []rune(text) {
			grid[line][column+k] = styled.Span{Text: string(r), Style: style}
		}
	}

	// Level runs go first, so that the lanes pass over them.
	for k, w := range wires {
		lane, style := firstLane+w.lane*pitch, styled.Hue(k)
		if w.uses == 0 {
			put(w.from, 0, "✗", styled.Absent)
		} else if w.to != nil {
			put(w.from, 0, strings.Repeat("─", lane), style)
		}
		put(w.from, 0, w.note(), style)
		for _, line := range w.to {
			put(line, lane+1, strings.Repeat("─", columns-lane-2)+"→", style)
		}
	}
	for k, w := range wires {
		if w.to == nil {
			continue
		}
		for line, bottom := w.extent(); line <= bottom; line++ {
			put(line, firstLane+w.lane*pitch, w.glyph(line), styled.Hue(k))
		}
	}
	return grid
}
