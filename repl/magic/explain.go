package magic

import (
	"cmp"
	"strings"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/visual"
)

// explain runs Go as any cell does, and shows the ops that it ran, up to one that failed.
func explain(c *call) error {
	cell := c.In(c.cell)
	if strings.TrimSpace(cell.Code) == "" {
		return errUsage
	}
	var recorded atomic.Pointer[visual.Recording] // an interrupt may leave the cell's goroutine running
	values, failure := c.session.Evaluate(engine.Around(c.ctx, func(run func()) {
		recording := visual.Trace(run)
		if recorded.Store(recording); recording.Err() != nil {
			panic(recording.Err())
		}
	}), cell)
	if recording := recorded.Load(); recording != nil && c.ctx.Err() == nil {
		failure = cmp.Or(failure, c.session.Show(c.ctx, append([]any{recording}, values...)))
	}
	return asError(failure)
}
