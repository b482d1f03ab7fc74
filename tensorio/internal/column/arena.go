package column

import (
	"sync"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Arena cuts many small slices from a few large blocks, which the system provides far faster. It is safe for
// concurrent use, and a slice keeps its whole block alive.
type Arena struct {
	mu    sync.Mutex
	free  []uint64
	total int
}

// Take returns n elements with arbitrary contents.
func Take[T dtype.Element](a *Arena, n int) []T {
	const largestBlock = 1 << 20 // words
	words := (n*int(unsafe.Sizeof(*new(T))) + 7) / 8
	a.mu.Lock()
	defer a.mu.Unlock()
	if words > len(a.free) {
		a.free = View[uint64](cpu.Device.Alloc(dtype.Uint64, max(words, min(a.total, largestBlock))))
	}
	taken := a.free[:words]
	a.free, a.total = a.free[words:], a.total+words
	return View[T](Adopt(dtype.Uint64, taken))[:n:n]
}
