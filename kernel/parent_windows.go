package kernel

import "syscall"

// watchProcess returns a function that reports whether a process still runs.
// On Windows, Jupyter passes an inherited handle in place of the process's number.
func watchProcess(handle int) func() bool {
	return func() bool {
		state, _ := syscall.WaitForSingleObject(syscall.Handle(handle), 0)
		return state != syscall.WAIT_OBJECT_0
	}
}
