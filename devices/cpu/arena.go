package cpu

import (
	"sync"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// arena is the host with memory that lasts until it is given back. Each task reuses what the last one
// left in the cache.
type arena struct {
	host
	self   device.Backend
	memory []byte
	used   int
}

var arenas = sync.Pool{New: func() any {
	a := new(arena)
	a.self = a
	return a
}}

func borrowArena() *arena { return arenas.Get().(*arena) }

func (a *arena) giveBack() {
	a.used = 0
	arenas.Put(a)
}

// Sizes in an arena. Go aligns a block of the least size or more to a cache line.
const leastArena, greatestInArena = 64 << 10, 2 << 20

func (a *arena) Alloc(t dtype.DType, n int) device.Buffer {
	size := (device.Product(n, t.Size())/cacheLine + 1) * cacheLine
	if size > greatestInArena {
		return a.host.Alloc(t, n)
	}
	if a.used+size > len(a.memory) {
		a.memory, a.used = make([]byte, max(2*(a.used+size), leastArena)), 0
	}
	a.used += size
	return device.NewHostBuffer(&a.self, t, n, unsafe.Pointer(&a.memory[a.used-size]))
}

// piecesInTask is how many pieces make a task, so that the several buffers of a formula fit in the cache together.
const piecesInTask = 4

func (host) Assemble(dst, offsets device.Buffer, units, unitBytes int, formula func(dev *device.Backend, lo, hi int) (part device.Buffer, at int)) {
	stream := streams(dst)
	piece := func(lo, hi int) {
		memory := borrowArena()
		defer memory.giveBack()
		part, at := formula(&memory.self, lo, hi)
		copyBlock(view[byte](dst.Slice(at, at+part.Len())), view[byte](part), stream)
		endTask(stream)
	}
	if !offsets.Present() {
		step := grain(piecesInTask * unitBytes)
		parallel(units, piecesInTask*step, func(lo, hi int) {
			for ; lo < hi; lo += step {
				piece(lo, min(lo+step, hi))
			}
		})
		return
	}
	parallelPieces(view[int](offsets), piecesInTask*unitBytes, piece, func(s int) {
		part, at := formula(&Device, s, s+1)
		copyBytes(view[byte](dst.Slice(at, at+part.Len())), view[byte](part))
	})
}
