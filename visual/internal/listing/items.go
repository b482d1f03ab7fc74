package listing

import (
	"slices"
	"sort"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// items tabulates count entries of a column from start: each one's index, offset and length beside
// its values.
func items(c *array.Array, start, count int, room Room) Table {
	if count == 0 {
		return Table{}
	}
	all := lanes(c, room.Tree)
	s := sheet{column: c, start: start, lanes: all[:min(len(all), room.Width/4)], laneCount: len(all)}
	s.chooseLines(count, room.Rows)
	if only := all[0]; only.name == "" && isSequence(only.column) && only.column.Child().Kind() == array.Leaf &&
		(only.column.Kind() == array.Axis || only.unfolding == nil) {
		return s.grid(room.Width)
	}
	return s.fields(room.Width)
}

// sheet is the lines of a table, before it is known how much of each fits across.
type sheet struct {
	column    *array.Array
	start     int
	lanes     []lane // those that might fit
	laneCount int
	lines     []line
}

// line is an item's keys, on its first line only, and a slot for each lane; or it marks cut items.
type line struct {
	keys  Row
	slots []*slot // nil where a lane has ended
	cut   int
}

// chooseLines takes as many items from both ends as fit in rows.
func (s *sheet) chooseLines(count, rows int) {
	const leastElements = 3
	layOut := func(items, elements int) []line {
		var lines []line
		styled.Walk(count, ends(count, items),
			func(item int) { lines = append(lines, s.linesOf(item, elements)...) },
			func(n int) { lines = append(lines, line{cut: n}) })
		return lines
	}
	fits := func(lines []line) bool { return len(lines) <= rows }
	items := largest(2, min(count, rows), func(n int) bool { return fits(layOut(n, leastElements)) })
	elements := largest(leastElements, rows, func(n int) bool { return fits(layOut(items, n)) })
	s.lines = layOut(items, elements)
}

// largest returns the largest number from least to most that is good, or else least.
func largest(least, most int, good func(int) bool) int {
	if most > least && good(most) {
		return most
	}
	return least + sort.Search(max(most-least, 0), func(k int) bool { return !good(least + k + 1) })
}

func (s *sheet) linesOf(item, elements int) []line {
	keys := Row{indexCell(item)}
	if s.column.Kind() == array.Level {
		offset, length := span(s.column, s.start+item)
		keys = append(keys, keyCell(offset), keyCell(length))
	}
	var lines []line
	for k, l := range s.lanes {
		for i, filled := range l.lines(s.start+item, elements) {
			if i == len(lines) {
				lines = append(lines, line{keys: make(Row, len(keys)), slots: make([]*slot, len(s.lanes))})
			}
			lines[i].slots[k] = &filled
		}
	}
	lines[0].keys = keys
	return lines
}

// table puts the keys before the cells that values makes of each line, and under heads.
func (s *sheet) table(heads []Row, columns int, values func(line) Row) Table {
	keys := Row{heading("item", true)}
	if s.column.Kind() == array.Level {
		keys = append(keys, heading("offset", true), heading("length", true))
	}
	t := Table{Keys: len(keys)}
	for i, head := range heads {
		if i < len(heads)-1 {
			t.Head = append(t.Head, slices.Concat(make(Row, len(keys)), head))
		} else {
			t.Head = append(t.Head, slices.Concat(keys, head))
		}
	}
	for _, l := range s.lines {
		if l.cut > 0 {
			t.Body = append(t.Body, Row{cutRow(l.cut, len(keys)+columns)})
		} else {
			t.Body = append(t.Body, slices.Concat(l.keys, values(l)))
		}
	}
	return t
}

func cutRow(n, columns int) Cell {
	return Cell{Text: styled.Concat(styled.Spaces(3), styled.CutRows(n)), Extra: columns - 1}
}

func keyCell(n int) Cell { return Cell{Text: styled.Plain.Of(strconv.Itoa(n)), Right: true} }

// cell returns entry i of a column. A sequence opens if it holds sequences or does not fit.
func cell(c *array.Array, i, width int) Cell {
	if c.Kind() == array.Leaf && !c.IsNull(i) {
		return numberCell(element(c, i))
	}
	cell := Cell{Text: Entry(c, i).Inline(Usual, width), Right: c.Kind() == array.Leaf}
	if isSequence(c) && !c.IsNull(i) {
		start, length := span(c, i)
		if _, whole := Entry(c, i).whole(Usual, width); length > 0 && (!whole || isSequence(c.Child())) {
			cell.Open = func(room Room) Page { return Page{Table: items(c.Child(), start, length, room)} }
		}
	}
	return cell
}
