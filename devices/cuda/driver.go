package cuda

import (
	_ "embed"
	"errors"
	"runtime"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/devices/internal/dynlib"
)

//go:generate go run ./internal/ptxgen kernels.ptx
//go:embed kernels.ptx
var ptx string

// driver implements [gpu.Driver] on the default stream of a device's primary context.
type driver struct {
	*api
	properties      gpu.Properties
	pooled          bool // memory can be allocated and freed in the stream's order, which is far quicker
	device          uintptr
	context, module uintptr
	functions       map[string]uintptr

	// A launch's arguments, and the list that describes them. The driver is on the heap, which does not move.
	params     [32]int
	paramBytes int
	extra      [5]uintptr
}

func (d *driver) Properties() gpu.Properties { return d.properties }

// inContext calls a function with the device's context current. That is a property of the thread,
// and goroutines change threads.
//
//go:uintptrescapes
func (d *driver) inContext(f dynlib.Func, args ...uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.call(d.ctxSetCurrent, d.context); err != nil {
		return err
	}
	return d.call(f, args...)
}

func (d *driver) Open(bool) error {
	if d.context == 0 {
		if err := d.call(d.primaryCtxRetain, uintptr(unsafe.Pointer(&d.context)), d.device); err != nil {
			return err
		}
	}
	d.extra = [...]uintptr{
		launchParamBufferPointer, uintptr(unsafe.Pointer(&d.params)),
		launchParamBufferSize, uintptr(unsafe.Pointer(&d.paramBytes)),
		launchParamEnd,
	}
	return d.inContext(d.moduleLoadData, uintptr(unsafe.Pointer(&d.module)), uintptr(unsafe.Pointer(dynlib.CString(ptx))))
}

func (d *driver) Alloc(size int) (p gpu.Pointer, err error) {
	if d.pooled {
		err = d.inContext(d.memAllocAsync, uintptr(unsafe.Pointer(&p.Offset)), uintptr(size), defaultStream)
	} else {
		err = d.inContext(d.memAlloc, uintptr(unsafe.Pointer(&p.Offset)), uintptr(size))
	}
	return p, err
}

func (d *driver) Free(p gpu.Pointer) error {
	if d.pooled {
		// The driver's pool lets other programs have the memory only at the next wait, which may never come.
		return errors.Join(d.inContext(d.memFreeAsync, uintptr(p.Offset), defaultStream), d.Wait())
	}
	return errors.Join(d.Wait(), d.inContext(d.memFree, uintptr(p.Offset))) // cuMemFree does not promise to wait
}

func (d *driver) Write(dst gpu.Pointer, src []byte) error {
	return d.inContext(d.memcpyHtoD, uintptr(dst.Offset), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)))
}

func (d *driver) Read(dst []byte, src gpu.Pointer) error {
	return d.inContext(d.memcpyDtoH, uintptr(unsafe.Pointer(&dst[0])), uintptr(src.Offset), uintptr(len(dst)))
}

func (d *driver) Copy(dst, src gpu.Pointer, size int) error {
	return d.inContext(d.memcpyDtoDAsync, uintptr(dst.Offset), uintptr(src.Offset), uintptr(size), defaultStream)
}

func (d *driver) Wait() error { return d.inContext(d.streamSync, defaultStream) }

func (d *driver) Launch(kernel string, groups int, args []gpu.Arg) error {
	function, err := d.function(kernel)
	if err != nil {
		return err
	}
	for i, arg := range args {
		d.params[i] = arg.Offset
	}
	d.paramBytes = 8 * len(args)
	const dynamicSharedBytes, noParamList = 0, 0
	return d.inContext(d.launchKernel, function, uintptr(groups), 1, 1, gpu.Threads, 1, 1,
		dynamicSharedBytes, defaultStream, noParamList, uintptr(unsafe.Pointer(&d.extra)))
}

func (d *driver) function(name string) (uintptr, error) {
	if function, found := d.functions[name]; found {
		return function, nil
	}
	var function uintptr
	err := d.inContext(d.moduleGetFunction, uintptr(unsafe.Pointer(&function)), d.module, uintptr(unsafe.Pointer(dynlib.CString(name))))
	if err == nil {
		d.functions[name] = function
	}
	return function, err
}
