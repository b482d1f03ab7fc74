package pool

import (
	"runtime/debug"

	"github.com/pbnjay/memory"
)

// HostMemory returns how many bytes the process may use: the machine's memory, or Go's memory limit if that is less.
func HostMemory() int { return int(min(int64(memory.TotalMemory()), debug.SetMemoryLimit(-1))) }
