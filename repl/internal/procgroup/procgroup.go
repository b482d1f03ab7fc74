// Package procgroup runs a command so that it can be stopped together with all that it starts,
// and so that none of them outlives this process, even when this process is killed outright.
package procgroup

import (
	"context"
	"os/exec"
	"time"
)

// grace is how long an interrupted command may take to clean up.
const grace = 100 * time.Millisecond

// Run runs cmd in a new group and waits for it. Cancelling ctx ends the whole group.
// What a finished command left in the background runs on until this process ends.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	group, err := Start(cmd)
	if err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		group.release()
		return err
	case <-ctx.Done():
	}
	group.interrupt()
	select {
	case <-exited:
	case <-time.After(grace):
	}
	group.Kill()
	return ctx.Err()
}
