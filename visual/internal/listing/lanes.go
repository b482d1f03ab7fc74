package listing

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// A lane is the part of a table that one leaf of a value's type fills: a field of a record, say.
// Where a level above the leaf is unfolded, an item has several lines in the lane.
type lane struct {
	group, name string // the path of the record, and the field
	column      *array.Array
	unfolding   *array.Array                // the level that is unfolded, if any
	lines       func(item, keep int) []slot // keep is how many elements of an unfolded sequence to show
}

// slot is one line of a lane: an entry of its column, or a mark in place of any.
type slot struct {
	index int
	mark  styled.Line
	cut   bool
}

// lanes splits a column into lanes. It unfolds at most one level on the way to each.
func lanes(c *array.Array, tree bool) []lane {
	return lane{column: c, lines: func(item, _ int) []slot { return []slot{{index: item}} }}.split(tree)
}

func (l lane) split(tree bool) []lane {
	c := l.column
	switch {
	case len(c.Fields()) > 0:
		var all []lane
		for k, field := range c.Fields() {
			inner := l.into(field, func(i, _ int) []slot { return []slot{{index: i}} })
			inner.group, inner.name = joinPath(l.group, l.name), array.Label(c.Names()[k])
			all = append(all, inner.split(tree)...)
		}
		return all
	case isSequence(c) && l.unfolding == nil && worthUnfolding(c.Child(), tree):
		inner := l.into(c.Child(), func(i, keep int) []slot { return unfold(c, i, keep) })
		inner.unfolding = c
		return inner.split(tree)
	}
	return []lane{l}
}

// into returns the lane of a column below l's, whose lines for an entry of l's come from expand.
func (l lane) into(inner *array.Array, expand func(i, keep int) []slot) lane {
	outer := l
	l.column = inner
	l.lines = func(item, keep int) []slot {
		var slots []slot
		for _, s := range outer.lines(item, keep) {
			switch {
			case s.mark != nil:
				slots = append(slots, s)
			case outer.column.IsNull(s.index):
				slots = append(slots, slot{mark: null()})
			default:
				slots = append(slots, expand(s.index, keep)...)
			}
		}
		return slots
	}
	return l
}

func worthUnfolding(elements *array.Array, tree bool) bool {
	kind := elements.Kind()
	return kind == array.Record || kind == array.Axis || kind == array.Level && !tree
}

func unfold(c *array.Array, i, keep int) []slot {
	start, count := span(c, i)
	if count == 0 {
		return []slot{{mark: empty()}}
	}
	var slots []slot
	styled.Walk(count, ends(count, keep),
		func(k int) { slots = append(slots, slot{index: start + k}) },
		func(n int) { slots = append(slots, slot{mark: styled.CutRows(n), cut: true}) })
	return slots
}

// ends is [styled.Ends] for where the mark of a cut takes the place of one thing.
func ends(n, keep int) []int {
	if n == keep+1 {
		keep++
	}
	return styled.Ends(n, keep)
}
