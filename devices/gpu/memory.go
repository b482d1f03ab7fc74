package gpu

import (
	"encoding/binary"
	"errors"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// block is an allocation. Buffers point to it, and the pool takes it back when none does.
type block struct {
	start  Pointer
	extent atomic.Pointer[knownExtent] // until the block is next written
}

// blockOf returns the block of a buffer, nil if it has none, and how many bytes into it the buffer starts.
func blockOf(b device.Buffer) (*block, int) {
	memory, offset := b.Memory()
	return (*block)(memory), offset
}

// Alloc implements [device.Backend].
func (d *Device) Alloc(t dtype.DType, n int) device.Buffer {
	size := device.Product(n, t.Size())
	switch largest := d.properties.LargestBlock; {
	case t == dtype.Float64 && !d.properties.Float64:
		panic(fault.Op("").Errorf("%s (%s) has no float64; use float32, or keep this tensor on the cpu", d, d.Model()))
	case size == 0:
		return device.NewBuffer(&d.self, t, 0, nil)
	case largest < size && size <= d.Memory():
		panic(fault.Op("").Errorf("out of memory: %s allows %s in one piece, and this needs %s", d, fault.Bytes(largest), fault.Bytes(size)))
	}
	b := d.blocks.Get(size)
	if b == nil {
		panic(device.OutOfMemory(d, size))
	}
	b.extent.Store(nil)
	return device.NewBuffer(&d.self, t, n, unsafe.Pointer(b))
}

func (d *Device) newBlock(size int) (b *block) {
	d.do(func() error {
		start, err := d.driver.Alloc(min(size, d.properties.LargestBlock)) // the pool rounds sizes up
		if err == nil {
			b = &block{start: start}
		} else if errors.Is(err, ErrNoRoom) {
			return nil
		}
		return err
	})
	return b
}

func (d *Device) freeBlock(b *block) {
	d.mu.Lock()
	defer d.mu.Unlock()
	_ = d.driver.Free(b.start) // only a broken device fails here, which its next use reports
}

func (d *Device) integers(n int) device.Buffer { return d.Alloc(dtype.Int64, n) }

// Write implements [device.Backend].
func (d *Device) Write(dst device.Buffer, src []byte) {
	if dst.Len() > 1 {
		to := out(dst)
		d.do(func() error { return d.driver.Write(to.Pointer, src) })
		runtime.KeepAlive(to)
	} else {
		// A scalar travels as an argument, because a transfer would wait for the queue.
		var bits [8]byte
		copy(bits[:], src)
		d.Iota(dst, int(binary.LittleEndian.Uint64(bits[:])), 0)
	}
	noteUpload(dst, src)
}

// Read implements [device.Backend].
func (d *Device) Read(dst []byte, src device.Buffer) {
	if from := in(src); len(dst) > 0 {
		d.do(func() error { return d.driver.Read(dst, from.Pointer) })
		runtime.KeepAlive(from)
	}
}
