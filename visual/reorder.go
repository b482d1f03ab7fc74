package visual

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Reorder charts what [ops.Reorder] does: the items before and after, each keeping its colour, with a
// link from its old place to its new one. It panics as the op does.
func Reorder(x *ragged.Tensor, table *ops.RankTable) *Chart {
	return follow("Reorder", x, func() { ops.Reorder(x, table) }, func(flow *figure.Flow) string {
		dev, n := flow.Source.Device(), flow.After.Count
		moved := n - trues(device.Map(device.Equal, flow.Source, device.Iota(dev, n, 0, 1)))
		return fmt.Sprintf("%s of %s moved: %s", styled.Count(moved), styled.Counted(n, "item"), rankOrder(flow, table))
	})
}

// rankOrder says what order the items are in afterwards. It gives items that have no lengths those of a small table.
func rankOrder(flow *figure.Flow, table *ops.RankTable) string {
	const (
		mostFetched  = 4096
		longestFirst = "longest first, ties in their original order"
	)
	drawn := flow.After.Lengths
	var ranked device.Buffer
	if table.Len() <= mostFetched {
		ranked = device.Upload(flow.Source.Device(), table.Lengths()...)
	}
	switch {
	case !drawn.Present():
		if flow.After.Lengths = ranked; ranked.Present() {
			flow.Before.Lengths = device.Rows(device.Inverse(flow.Source)).Move(1, ranked)
		}
		return "by the lengths in the rank table, " + longestFirst
	case ranked.Present() && device.SameInts(drawn, ranked), !ranked.Present() && inRankOrder(drawn, flow.Source):
		return longestFirst
	}
	return "in the rank order of other sequences, not by the lengths drawn"
}

// inRankOrder reports whether lengths never rise, and sources do wherever lengths tie.
func inRankOrder(lengths, sources device.Buffer) bool {
	falls := device.Map(device.Less, lengths.Ends(), lengths.Starts())
	ties := device.BothTrue(device.Map(device.Equal, lengths.Ends(), lengths.Starts()), device.Map(device.Less, sources.Starts(), sources.Ends()))
	return device.All(device.Map(device.Max, falls, ties))
}
