package worker

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/repl"
)

const (
	neighbours  = 128 << 20 // for the rest of a container: the front end, and usually Jupyter's server
	watchPeriod = 10 * time.Millisecond
)

// LimitMemory makes Go's memory limit follow the container's, unless GOMEMLIMIT gives one.
// The runtime follows the container's CPU limit by itself.
func LimitMemory() {
	if container, err := memlimit.FromCgroup(); err == nil && os.Getenv("GOMEMLIMIT") == "" {
		size := int64(min(container, math.MaxInt64))
		debug.SetMemoryLimit(max(size-size/10-neighbours, size/2))
	}
}

// containerNote is an aside for the message about a worker that was killed.
func containerNote() string {
	container, err := memlimit.FromCgroup()
	if err != nil {
		return ""
	}
	return fmt.Sprintf(" (its container allows %s)", fault.Bytes(int(container)))
}

var errOutOfMemory = errors.New("out of memory")

// withinLimit runs a cell, and stops it if its values outgrow Go's memory limit. To the runtime that limit is
// only a reason to collect, and the system's answer is to kill the worker, or the whole container.
func withinLimit(ctx context.Context, run func(context.Context) *repl.Failure) *repl.Failure {
	limit := debug.SetMemoryLimit(-1)
	if limit == math.MaxInt64 {
		return run(ctx)
	}
	ctx, stop := context.WithCancelCause(ctx)
	ended := make(chan struct{}) // the context stays alive, and with it the goroutines that the cell started
	defer close(ended)
	go watch(uint64(limit), ended, stop)
	failure := run(ctx)
	if failure != nil && failure.Kind == repl.Interrupted && errors.Is(context.Cause(ctx), errOutOfMemory) {
		failure.Kind = errOutOfMemory.Error()
		failure.Message = strings.TrimSuffix(failure.Message, repl.Interrupted) +
			fmt.Sprintf("%v: the values have outgrown the limit of %s", errOutOfMemory, fault.Bytes(int(limit)))
		failure.Detail = append(failure.Detail, "the variables are kept; %who shows their sizes, and %reset frees them all")
	}
	return failure
}

// watch waits for the live heap to pass the limit. It must also have grown, so that a cell which frees memory can run.
func watch(limit uint64, ended <-chan struct{}, stop context.CancelCauseFunc) {
	ticks := time.NewTicker(watchPeriod)
	defer ticks.Stop()
	for least := uint64(math.MaxUint64); ; {
		select {
		case <-ended:
			return
		case <-ticks.C:
		}
		live := metric("/gc/heap/live:bytes")
		if least = min(least, live); live > max(limit+ballastSize, least+limit/32) {
			stop(errOutOfMemory)
			return
		}
	}
}
