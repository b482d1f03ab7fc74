//go:build unix

package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// bequeath lets cmd inherit file, and returns the number by which cmd will know it.
func bequeath(cmd *exec.Cmd, file *os.File) uintptr {
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	return uintptr(2 + len(cmd.ExtraFiles))
}

// inherit opens a bequeathed file and keeps it from this process's own children.
func inherit(number uintptr) *os.File {
	syscall.CloseOnExec(int(number))
	return os.NewFile(number, "supervisor")
}

// inheritPolled is inherit for a file that is read through the runtime's poller. The thread that gets
// a request can then serve it; after a blocking read it would have to wake another.
func inheritPolled(number uintptr) *os.File {
	_ = syscall.SetNonblock(int(number), true) // blocking is only slower
	return inherit(number)
}

// keepBlocking undoes what a child such as node or ssh may have done to a stream that it shared. A write to the full
// pipe would fail: text would be lost, or a mark, for which the supervisor would wait for ever.
func keepBlocking(stream *os.File) { _ = syscall.SetNonblock(int(stream.Fd()), false) }
