package host

import (
	"bytes"
	"errors"
	"net/http"
	"os/exec"
	"time"
)

func (rt *Runtime) waits(name string) any {
	switch name {
	case "time.Sleep":
		return func(d time.Duration) {
			signal, stop := rt.stopSignal()
			select {
			case <-time.After(d):
			case <-signal:
				stop()
			}
		}
	case "(*os/exec.Cmd).Wait":
		return rt.waitFor
	case "(*os/exec.Cmd).Run":
		return rt.runCommand
	case "(*os/exec.Cmd).Output":
		return rt.output
	case "(*os/exec.Cmd).CombinedOutput":
		return rt.combinedOutput
	case "net/http.ListenAndServe":
		return func(address string, h http.Handler) error { return rt.listen(&http.Server{Addr: address, Handler: h}) } //nolint:gosec // as net/http does
	case "(*net/http.Server).ListenAndServe":
		return rt.listen
	}
	return nil
}

// abortable calls block, and abort to make that return if the caller is told to stop meanwhile.
func (rt *Runtime) abortable(block, abort func() error) error {
	signal, _ := rt.stopSignal()
	done := make(chan struct{})
	defer close(done)
	go func() {
		select {
		case <-done:
		case <-signal:
			_ = abort()
		}
	}()
	return block()
}

func (rt *Runtime) listen(server *http.Server) error {
	return rt.abortable(server.ListenAndServe, server.Close)
}

func (rt *Runtime) waitFor(c *exec.Cmd) error {
	if c.Process == nil {
		return c.Wait()
	}
	return rt.abortable(c.Wait, c.Process.Kill)
}

// The methods that both start and wait are restated, since the process is known only in between.

func (rt *Runtime) runCommand(c *exec.Cmd) error {
	if err := c.Start(); err != nil {
		return err
	}
	return rt.waitFor(c)
}

func (rt *Runtime) output(c *exec.Cmd) ([]byte, error) {
	if c.Stdout != nil {
		return c.Output() // which refuses
	}
	var stdout, stderr bytes.Buffer
	if c.Stdout = &stdout; c.Stderr == nil {
		c.Stderr = &stderr
	}
	err := rt.runCommand(c)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		exit.Stderr = stderr.Bytes()
	}
	return stdout.Bytes(), err
}

func (rt *Runtime) combinedOutput(c *exec.Cmd) ([]byte, error) {
	if c.Stdout != nil || c.Stderr != nil {
		return c.CombinedOutput() // which refuses
	}
	var both bytes.Buffer
	c.Stdout, c.Stderr = &both, &both
	err := rt.runCommand(c)
	return both.Bytes(), err
}
