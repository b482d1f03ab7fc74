package arrowcol

import (
	"math/bits"
	"sync"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// allocator gives the library memory that counts against the file's limit, that a tensor can keep, and that
// serves the next batch once one is released.
type allocator struct {
	file *source.File
	mu   sync.Mutex
	free map[int][][]byte // by size class
}

func newAllocator(f *source.File) *allocator { return &allocator{file: f, free: map[int][][]byte{}} }

// sizeClass rounds up by at most an eighth, since batches are alike but not equal.
func sizeClass(size int) int {
	step := 1 << max(bits.Len(uint(size))-4, 0)
	return (size + step - 1) &^ (step - 1)
}

func (a *allocator) Allocate(size int) []byte {
	a.file.Spend(size, 1)
	a.mu.Lock()
	defer a.mu.Unlock()
	class := sizeClass(size)
	if blocks := a.free[class]; len(blocks) > 0 {
		a.free[class] = blocks[:len(blocks)-1]
		return blocks[len(blocks)-1][:size]
	}
	return column.View[byte](cpu.Device.Alloc(dtype.Uint8, class))[:size]
}

func (a *allocator) Reallocate(size int, old []byte) []byte {
	block := a.Allocate(size)
	copy(block, old)
	return block
}

func (a *allocator) Free(block []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.free[cap(block)] = append(a.free[cap(block)], block)
}
