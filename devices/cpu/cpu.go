// Package cpu implements the device primitives on the host.
//
// Large jobs are split across threads by bytes. The hottest loops have vector versions, chosen at run
// time, each beside a plain Go twin that gives the same results, but for the last
// digits of sums and exponentials.
//
// It is not for other programs to import: its names may change in any release.
package cpu

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/pool"
)

// Device is the host.
var Device device.Backend = host{}

type host struct{}

func (host) Name() string   { return "cpu" }
func (host) String() string { return "cpu" }
func (host) Memory() int    { return pool.HostMemory() }

func (host) Model() string {
	model := runtime.GOARCH + ", " + fault.Count(runtime.GOMAXPROCS(0), "thread")
	if avx.Enabled() {
		model += ", " + avx.Active.String()
	}
	return model
}

// recycleFrom is the size from which a block is worth a finalizer.
const recycleFrom = 32 << 10

// blocks lends the first byte of each block, so any slice of a block keeps it from being reused.
var blocks = sync.OnceValue(func() *pool.Pool[byte] {
	return &pool.Pool[byte]{
		New: func(size int) *byte {
			block := make([]byte, size)
			adviseHugePages(block)
			return &block[0]
		},
		Free:     func(*byte) {},
		Capacity: pool.HostMemory() / 8 * 7, // the rest is for Go's own heap
		Thrifty:  true,
	}
})

func (h host) Alloc(t dtype.DType, n int) device.Buffer {
	size := device.Product(n, t.Size())
	if size < recycleFrom {
		return device.NewHostBuffer(&Device, t, n, unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8))))
	}
	block := blocks().Get(size)
	if block == nil {
		panic(device.OutOfMemory(h, size))
	}
	return device.NewHostBuffer(&Device, t, n, unsafe.Pointer(block))
}

func (host) Write(dst device.Buffer, src []byte) { copyBytes(view[byte](dst), src) }
func (host) Read(dst []byte, src device.Buffer)  { copyBytes(dst, view[byte](src)) }

// view returns b's memory as a slice of T.
func view[T dtype.Element](b device.Buffer) []T {
	if b.Len() == 0 {
		return nil
	}
	base, offset := b.Memory()
	return unsafe.Slice((*T)(unsafe.Add(base, offset)), b.Size()/sizeOf[T]())
}

func sizeOf[T dtype.Element]() int { return int(unsafe.Sizeof(*new(T))) }

// scratch returns n elements with arbitrary contents.
func scratch[T dtype.Element](n int) []T {
	return view[T](Device.Alloc(dtype.Uint8, device.Product(n, sizeOf[T]())))
}

// release lets the whole of what scratch returned be reused at once, while it is still in the cache.
func release[T dtype.Element](values []T) {
	if data := device.Bytes(values); len(data) >= recycleFrom {
		blocks().Return(&data[0], len(data))
	}
}

// unsupported reports a call that the ops never make.
func unsupported(what any, t dtype.DType) string { return fmt.Sprintf("cpu: no %v for %v", what, t) }
