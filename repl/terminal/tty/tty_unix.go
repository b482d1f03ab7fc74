//go:build unix

package tty

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

func enableEscapes(*os.File) error { return nil }

func resizes() <-chan os.Signal {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	return resized
}

// stopSelf does what Ctrl-Z does outside raw mode.
func stopSelf() {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	_ = syscall.Kill(0, syscall.SIGTSTP) // a process may always signal its own group
	select {
	case <-resumed:
	case <-time.After(time.Second): // with no shell to return to, the system discards the signal
	}
}
