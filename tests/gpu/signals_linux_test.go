package gpu_test

import (
	"syscall"
	"testing"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func signalHandlers() (handlers [32]uintptr) {
	for signal := range handlers {
		var action [4]uintptr
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&action)), 8, 0, 0)
		handlers[signal] = action[0]
	}
	return handlers
}

var goHandlers = signalHandlers()

func TestDeviceLeavesSignalsToGo(t *testing.T) {
	deviceUnderTest(t)
	ops.Sum(ragged.Of([][]int{{1, 2}}), 0).Data()
	for signal, handler := range signalHandlers() {
		if handler != goHandlers[signal] {
			t.Errorf("the driver has taken over %v", syscall.Signal(signal))
		}
	}
}
