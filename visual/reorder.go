package visual

import (
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Reorder charts what [ops.Reorder] does: the items before and after, each keeping its colour, with a
// link from its old place to its new one. It panics as the op does.
func Reorder(x *ragged.Tensor, table *ops.RankTable) *Chart {
	flow := follow("Reorder", x, func(x *ragged.Tensor) *ragged.Tensor { return ops.Reorder(x, table) })
	moved := 0
	for to, from := range flow.Source {
		if to != from {
			moved++
		}
	}
	order := "longest first, ties in their original order"
	switch ranked := table.Lengths(); {
	case flow.After.Lengths == nil:
		order = "by the lengths in the rank table, " + order
		flow.Before.Lengths, flow.After.Lengths = make([]int, len(ranked)), ranked
		for to, from := range flow.Source {
			flow.Before.Lengths[from] = ranked[to]
		}
	case !slices.Equal(flow.After.Lengths, ranked):
		order = "in the rank order of other sequences, not by the lengths drawn"
	}
	flow.Notes = append(flow.Notes, fmt.Sprintf("%s of %s moved: %s", styled.Count(moved), styled.Counted(flow.After.Count, "item"), order))
	return &Chart{flow}
}
