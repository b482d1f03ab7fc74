package kernel

import (
	"context"
	"os"
	"strconv"
	"time"
)

const parentPoll = 250 * time.Millisecond

// WithParent returns a context that also ends when the Jupyter process that launched this one does.
func WithParent(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	parent, err := strconv.Atoi(os.Getenv("JPY_PARENT_PID"))
	if err != nil || parent <= 0 { // started by hand, or meant to outlive its launcher
		return ctx, cancel
	}
	running := watchProcess(parent)
	go func() {
		defer cancel()
		ticker := time.NewTicker(parentPoll)
		defer ticker.Stop()
		for running() {
			select {
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, cancel
}
