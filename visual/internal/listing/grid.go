package listing

import (
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// grid is the number of numbers that a line keeps when it has a column for each.
type grid int

// widestGrid bounds the size of the HTML, in which every number has a colour of its own.
const widestGrid = 24

// fitGrid returns the table of the largest grid that fits in width, shaded on one scale.
func fitGrid(longest, width int, layOut func(grid) Table) Table {
	keep := largest(1, min(longest, widestGrid), func(keep int) bool { return layOut(grid(keep)).width() <= width })
	t := layOut(grid(keep))
	var all []*Cell
	for _, row := range t.Body {
		for k := range row {
			all = append(all, &row[k])
		}
	}
	shade(all)
	return t
}

// columns returns how many columns sequences up to a length take.
func (g grid) columns(longest int) int { return max(min(longest, int(g)+1), 1) }

// row returns both ends of a sequence.
func (g grid) row(length int, at func(k int) Cell) (row Row) {
	row = make(Row, 0, g.columns(length)+1)
	styled.Walk(length, ends(length, int(g)),
		func(k int) { row = append(row, at(k)) },
		func(n int) { row = append(row, Cell{Text: styled.Cut(n), Right: true}) })
	return row
}

func indexCell(i int) Cell { return heading(strconv.Itoa(i), true) }

// grid gives each number of the one lane a column, so that sequences show their lengths by their shape.
func (s *sheet) grid(width int) Table {
	c := s.lanes[0].column
	longest := 0
	for _, l := range s.lines {
		if l.cut == 0 && l.slots[0].mark == nil {
			_, length := span(c, l.slots[0].index)
			longest = max(longest, length)
		}
	}
	cells := map[int]Cell{} // since several grids are tried
	cellAt := func(i int) Cell {
		known, ok := cells[i]
		if !ok {
			known = cell(c.Child(), i, width)
			cells[i] = known
		}
		return known
	}
	return fitGrid(longest, width, func(g grid) Table {
		columns := g.columns(longest)
		head := Row{{Text: styled.Faint.Of("values"), Extra: columns - 1}}
		if c.Kind() == array.Axis && longest > 0 {
			head = g.row(longest, indexCell)
		}
		return s.table([]Row{head}, columns, func(l line) Row {
			mark, i := l.slots[0].mark, l.slots[0].index
			if mark != nil {
				return Row{{Text: mark, Extra: columns - 1}}
			}
			start, length := span(c, i)
			switch {
			case c.IsNull(i):
				return Row{{Text: null(), Extra: columns - 1}}
			case length == 0:
				return Row{{Text: empty(), Extra: columns - 1}}
			}
			row := g.row(length, func(k int) Cell { return cellAt(start + k) })
			if len(row) < columns {
				row = append(row, Cell{Extra: columns - len(row) - 1})
			}
			return row
		})
	})
}
