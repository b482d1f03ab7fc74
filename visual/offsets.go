package visual

import (
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Offsets charts the arguments of [ragged.FromOffsets], whether or not it would accept them: each
// sequence over what it would hold, with each fault marked. Of many sequences it draws those around
// the first faults. Rows may also be just their number.
// It panics with a [*ragged.Error] if there are no offsets, or they are not integers.
func Offsets(rows any, offsets ...any) *Chart {
	const op, mostLevels = fault.Op("Offsets"), 6
	if len(offsets) == 0 {
		panic(op.Errorf("there are no offsets; want a slice or a tensor of them for each level, outermost first"))
	}
	base := figure.Covering{Below: "rows", Preview: numbered("")}
	if count, ok := rows.(int); ok && count >= 0 {
		base.Count = count
	} else {
		a := argument(op, "rows", rows).WithItems(op, "rows")
		base.Count, base.Preview = a.Len(), preview(a)
	}
	values := make([][]int, len(offsets))
	for level, v := range offsets {
		name := fmt.Sprint("the offsets of level ", level)
		values[level] = device.Download[int](argument(op, name, v).Integers(op, name))
	}

	levels, faults := coverings(base, values)
	cover := &figure.Cover{Heading: figure.Heading{Title: string(op)}, Levels: levels}
	verdict := "no fault"
	if faults > 0 {
		verdict = styled.Counted(faults, "fault")
		slices.Reverse(values)
		if _, reversed := coverings(base, values); reversed == 0 {
			verdict += "; the levels fit in reverse order, so give the outermost first"
		}
	}
	cover.Notes = []string{fmt.Sprintf("%s under %s: %s", styled.Counted(base.Count, "row"), styled.Counted(len(levels), "level"), verdict)}
	if len(levels) > mostLevels {
		// Those with faults go first.
		slices.SortStableFunc(levels, func(a, b figure.Covering) int { return min(len(b.Faults), 1) - min(len(a.Faults), 1) })
		cover.Levels, cover.Notes = levels[:mostLevels], append(cover.Notes, styled.Counted(len(levels)-mostLevels, "more level")+" not drawn")
	}
	return &Chart{cover}
}

// coverings checks each level against the one below, the last against base, and counts the faults.
func coverings(base figure.Covering, offsets [][]int) (levels []figure.Covering, faults int) {
	const mostFaults = 5
	levels = make([]figure.Covering, len(offsets))
	next, noun := base, "row"
	for level, values := range slices.Backward(offsets) {
		c, name, found := next, listing.LevelName("", level), 0
		c.Name, c.Offsets = name+": "+styled.Counted(len(values), "offset"), values
		grouping := array.Grouping{Count: c.Count, Noun: noun}
		for f := range grouping.Faults(values) {
			if found++; found <= mostFaults {
				c.Faults = append(c.Faults, figure.Fault{Position: f.Position, Text: "offsets " + grouping.Describe(values, f)})
			}
		}
		if found > mostFaults {
			c.Remarks = append(c.Remarks, "and "+styled.Counted(found-mostFaults, "more fault"))
		}
		if hint := grouping.Hint(values); found > 0 && hint != "" {
			c.Remarks = append(c.Remarks, hint)
		}
		levels[level], faults = c, faults+found
		next, noun = figure.Covering{Below: name, Count: max(len(values)-1, 0), Preview: numbered("#")}, fmt.Sprintf("level-%d sequence", level)
	}
	return levels, faults
}

// numbered previews entries by their indices.
func numbered(prefix string) figure.Preview {
	return func(i, _ int) styled.Line { return styled.Plain.Of(fmt.Sprint(prefix, i)) }
}
