package listing

import (
	"cmp"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// fields gives each lane a column. It drops lanes from the right only when all that can shrink has
// reached the narrowest that is worth reading.
func (s *sheet) fields(width int) Table {
	const narrowest = 14
	fits := func(shown, limit int) bool { return s.columns(shown, limit).width() <= width }
	least := min(narrowest, width/2)
	shown := largest(1, len(s.lanes), func(shown int) bool { return fits(shown, least) })
	keys := s.table([]Row{{{}}}, 1, func(line) Row { return Row{{}} })
	t := s.columns(shown, largest(1, keys.roomBeside(width), func(limit int) bool { return fits(shown, limit) }))
	for k := range shown {
		var column []*Cell
		for _, row := range t.Body {
			if len(row) > t.Keys+k {
				column = append(column, &row[t.Keys+k])
			}
		}
		shade(column)
	}
	return t
}

// columns tabulates the first lanes, each cut to a limit.
func (s *sheet) columns(shown, limit int) Table {
	var groups, names Row
	grouped := false
	for k, l := range s.lanes[:shown] {
		if k > 0 && l.group == s.lanes[k-1].group {
			groups[len(groups)-1].Extra++
		} else {
			groups = append(groups, Cell{Text: styled.Strong.Of(l.group), Ruled: l.group != ""})
		}
		grouped = grouped || l.group != ""
		style := styled.Strong
		if l.name == "" {
			style = styled.Faint
		}
		names = append(names, Cell{Text: style.Of(cmp.Or(l.name, "values")), Right: l.column.Kind() == array.Leaf})
	}
	if shown < s.laneCount {
		names = append(names, Cell{Text: styled.Cut(s.laneCount - shown)})
	}
	heads := []Row{names}
	if grouped {
		heads = []Row{groups, names}
	}
	return s.table(heads, len(names), func(l line) Row {
		row := make(Row, len(names))
		for k, slot := range l.slots[:shown] {
			c := s.lanes[k].column
			switch {
			case slot == nil:
			case slot.mark == nil:
				row[k] = cell(c, slot.index, limit)
			case slot.cut && k > 0 && s.lanes[k-1].unfolding == s.lanes[k].unfolding:
				row[k] = Cell{Text: styled.Faint.Of("⋮"), Right: c.Kind() == array.Leaf} // the lane to the left has the count
			default:
				row[k] = Cell{Text: slot.mark, Right: c.Kind() == array.Leaf}
			}
		}
		return row
	})
}
