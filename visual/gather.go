package visual

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Gather charts what [ops.Gather] does: the items before and after, each keeping its colour, with a link
// from source to result. Repeated and dropped items are marked. It panics as the op does.
func Gather(x *ragged.Tensor, indices any) *Chart {
	return follow("Gather", x, func() { ops.Gather(x, indices) }, func(flow *figure.Flow) string {
		dropped := trues(device.MapConstant(device.Equal, flow.Uses, 0))
		repeated := flow.Before.Count - trues(device.MapConstant(device.LessEqual, flow.Uses, 1))
		return fmt.Sprintf("%s from %s: %s repeated, %s dropped",
			styled.Counted(flow.After.Count, "item"), styled.Count(flow.Before.Count), styled.Count(repeated), styled.Count(dropped))
	})
}
