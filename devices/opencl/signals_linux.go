package opencl

import (
	"syscall"
	"unsafe"
)

// keepSignalHandlers returns a function that puts back the signal handlers now in place. Drivers built on
// LLVM, such as PoCL, install their own as they start, and Go cannot live with that: a nil dereference
// or an interrupt would end the process.
func keepSignalHandlers() (restore func()) {
	const maskBytes = 8
	var saved [32][4]uintptr // the kernel's struct sigaction, for each standard signal
	for signal := 1; signal < len(saved); signal++ {
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&saved[signal])), maskBytes, 0, 0)
	}
	return func() {
		for signal := 1; signal < len(saved); signal++ { // it fails, harmlessly, for SIGKILL and SIGSTOP
			_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&saved[signal])), 0, maskBytes, 0, 0)
		}
	}
}
