//go:build unix

package kernel

import (
	"errors"
	"os"
	"syscall"
)

// watchProcess returns a function that reports whether a process still runs.
func watchProcess(pid int) func() bool {
	if os.Getppid() == pid { // unlike a signal, this is not fooled by a zombie or by a reused number
		return func() bool { return os.Getppid() == pid }
	}
	return func() bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
}
