package gpu

import (
	"runtime"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// launch queues a kernel, unless there is nothing for it to do.
func (d *Device) launch(kernel string, groups int, args ...Arg) {
	if groups > 0 {
		d.do(func() error { return d.driver.Launch(kernel, groups, args) })
		runtime.KeepAlive(args)
	}
}

// in passes a buffer that the kernel reads. An absent one is null.
func in(b device.Buffer) Arg {
	owner, offset := blockOf(b)
	if owner == nil {
		return Arg{IsPointer: true}
	}
	return Arg{Pointer{owner.start.Space, owner.start.Offset + offset}, true, owner}
}

// out passes a buffer that the kernel writes.
func out(b device.Buffer) Arg {
	arg := in(b)
	if arg.keep != nil {
		arg.keep.extent.Store(nil)
	}
	return arg
}

func num[T ~int | ~uint8](v T) Arg { return Arg{Pointer: Pointer{Offset: int(v)}} }

func flag(set bool) Arg {
	if set {
		return num(1)
	}
	return num(0)
}

// absent is an argument that a kernel can do without.
var absent device.Buffer

func ceilDiv(n, size int) int { return (n + size - 1) / size }

// perThread and perTile count the groups that n positions need.
func perThread(n int) int { return ceilDiv(n, Threads) }
func perTile(n int) int   { return ceilDiv(n, tile) }

// resident is about how many groups the device runs at once.
func (d *Device) resident() int { return 8 * d.properties.Units }

// shares divides n positions, in whole tiles, among no more groups than run at once. There is at least one.
func (d *Device) shares(n int) (groups, share int) {
	share = tile * max(ceilDiv(perTile(n), d.resident()), 2)
	return max(ceilDiv(n, share), 1), share
}
