package figure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Flow shows items before and after an op, with a link from each result to where it came from.
type Flow struct {
	Heading
	Before, After Side
	Source        device.Buffer // for each item after, the item before
	Uses          device.Buffer // for each item before, how many items after came from it
}

// Side is the items on one side of an op.
type Side struct {
	Count   int
	Lengths device.Buffer // absent when the items have none
	Preview Preview
	Null    func(i int) bool
	// Cells returns the elements of a short sequence. It is nil unless those are single values.
	Cells func(i int) []string
}

// selection is the items of a flow that there is room for. An item's hue is its place in before.
type selection struct {
	*Flow
	before, after []int // ascending
	longest       int
}

// choose shows a side in full if it has at most whole items, and otherwise part of them: the results
// at both ends, and their sources.
func (f *Flow) choose(whole, part int) selection {
	room := func(side Side) int {
		if side.Count <= whole {
			return whole
		}
		return part
	}
	s := selection{Flow: f, after: styled.Ends(f.After.Count, room(f.After))}
	if f.Before.Count <= whole || f.After.Count == 0 {
		s.before = styled.Ends(f.Before.Count, room(f.Before))
	} else {
		for _, i := range s.after {
			s.before = append(s.before, f.Source.Int(i))
		}
		slices.Sort(s.before)
		s.before = slices.Compact(s.before)
	}
	if f.Before.Lengths.Present() {
		for _, i := range s.before {
			s.longest = max(s.longest, f.Before.Lengths.Int(i))
		}
	}
	return s
}

func (s selection) hue(before int) int {
	place, _ := slices.BinarySearch(s.before, before)
	return place
}

// profiles returns every length on both sides, if some items are not shown.
func (s selection) profiles() []profile {
	if !s.Before.Lengths.Present() || len(s.before) == s.Before.Count && len(s.after) == s.After.Count {
		return nil
	}
	before := profile{name: "lengths before", lengths: s.Before.Lengths, preview: s.Before.Preview}
	for hue, i := range s.before {
		before.marked = append(before.marked, marker{i, hue})
	}
	if s.After.Count == 0 {
		return []profile{before}
	}
	after := profile{name: "lengths after", lengths: s.After.Lengths, preview: s.After.Preview}
	for _, i := range s.after {
		after.marked = append(after.marked, marker{i, s.hue(s.Source.Int(i))})
	}
	return []profile{before, after}
}

// tip describes an item for a tooltip.
func (s Side) tip(i int, fate string) string {
	lines := []string{fmt.Sprintf("index %d %s", i, fate)}
	if s.Lengths.Present() {
		lines = append(lines, "length "+styled.Count(s.Lengths.Int(i)))
	}
	return strings.Join(append(lines, s.Preview(i, tipWidth).String()), "\n")
}
