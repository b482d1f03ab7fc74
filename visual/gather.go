package visual

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Gather charts what [ops.Gather] does: the items before and after, each keeping its colour, with a link
// from source to result. Repeated and dropped items are marked. It panics as the op does.
func Gather(x *ragged.Tensor, indices any) *Chart {
	flow := follow("Gather", x, func(x *ragged.Tensor) *ragged.Tensor { return ops.Gather(x, indices) })
	repeated, dropped := 0, 0
	for _, uses := range flow.Uses {
		if uses == 0 {
			dropped++
		} else if uses > 1 {
			repeated++
		}
	}
	flow.Notes = append(flow.Notes, fmt.Sprintf("%s from %s: %s repeated, %s dropped",
		styled.Counted(flow.After.Count, "item"), styled.Count(flow.Before.Count), styled.Count(repeated), styled.Count(dropped)))
	return &Chart{flow}
}
