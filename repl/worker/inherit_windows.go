package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// bequeath lets cmd inherit file, and returns the number by which cmd will know it.
func bequeath(cmd *exec.Cmd, file *os.File) uintptr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	handle := syscall.Handle(file.Fd())
	_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT) // or cmd will not start
	cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, handle)
	return uintptr(handle)
}

// inherit opens a bequeathed file and keeps it from this process's own children.
func inherit(number uintptr) *os.File {
	syscall.CloseOnExec(syscall.Handle(number))
	return os.NewFile(number, "supervisor")
}

// inheritPolled is inherit, as anonymous pipes cannot be polled on Windows.
func inheritPolled(number uintptr) *os.File { return inherit(number) }

// keepBlocking has nothing to undo on Windows.
func keepBlocking(*os.File) {}
