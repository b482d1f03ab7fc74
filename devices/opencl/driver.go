package opencl

import (
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/devices/internal/dynlib"
)

// mostQueued bounds the queue, which OpenCL does not. A loop would otherwise run far ahead of the device,
// hold memory that it had released, and take as long again to answer an interrupt.
const mostQueued = 512

// driver implements [gpu.Driver] on one in-order queue. The Space of a pointer is its cl_mem.
type driver struct {
	*api
	properties                      gpu.Properties
	exactDivision                   bool
	device, context, queue, program uintptr
	kernels                         map[string]uintptr
	queued                          int // commands since the last wait

	// What calls point to. The driver is on the heap, which does not move.
	status       int32
	argument     uintptr
	global, size int
}

func (d *driver) Properties() gpu.Properties { return d.properties }

// create calls a function that returns an object, and its status through one more argument.
//
//go:uintptrescapes
func (d *driver) create(f dynlib.Func, args ...uintptr) (uintptr, error) {
	object := f.Call(append(args, uintptr(unsafe.Pointer(&d.status)))...)
	return object, failure(f, d.status)
}

// enqueue calls a function that takes the queue first, and events, which are not used, last.
//
//go:uintptrescapes
func (d *driver) enqueue(f dynlib.Func, args ...uintptr) error {
	if d.queued++; d.queued > mostQueued {
		if err := d.Wait(); err != nil {
			return err
		}
	}
	all := [9]uintptr{d.queue}
	return call(f, all[:1+copy(all[1:], args)+3]...)
}

func (d *driver) Open(float64s bool) (err error) {
	defer keepSignalHandlers()()
	if d.context, err = d.create(d.createContext, 0, 1, uintptr(unsafe.Pointer(&d.device)), 0, 0); err != nil {
		return err
	}
	if d.queue, err = d.create(d.createCommandQueue, d.context, d.device, 0); err != nil {
		return err
	}
	return d.build(gpu.Source(float64s))
}

func (d *driver) Alloc(size int) (gpu.Pointer, error) {
	const large = 1 << 20
	memory, err := d.create(d.createBuffer, d.context, memReadWrite, uintptr(size), 0)
	if err == nil && size >= large {
		// Drivers find room for a buffer only when it is used, by when it is too late to collect and try again.
		if err = d.enqueue(d.enqueueMigrateMemObjects, 1, uintptr(unsafe.Pointer(&memory)), migrateMemObjectContentUndefined); err != nil {
			d.releaseMemObject.Call(memory)
		}
	}
	return gpu.Pointer{Space: memory}, err
}

func (d *driver) Free(p gpu.Pointer) error { return call(d.releaseMemObject, p.Space) }

func (d *driver) Write(dst gpu.Pointer, src []byte) error {
	return d.enqueue(d.enqueueWriteBuffer, dst.Space, blocking, uintptr(dst.Offset), uintptr(len(src)), uintptr(unsafe.Pointer(&src[0])))
}

func (d *driver) Read(dst []byte, src gpu.Pointer) error {
	d.queued = 0
	return d.enqueue(d.enqueueReadBuffer, src.Space, blocking, uintptr(src.Offset), uintptr(len(dst)), uintptr(unsafe.Pointer(&dst[0])))
}

func (d *driver) Copy(dst, src gpu.Pointer, size int) error {
	return d.enqueue(d.enqueueCopyBuffer, src.Space, dst.Space, uintptr(src.Offset), uintptr(dst.Offset), uintptr(size))
}

func (d *driver) Wait() error {
	d.queued = 0
	return call(d.finish, d.queue)
}

func (d *driver) Launch(name string, groups int, args []gpu.Arg) error {
	kernel, err := d.kernel(name)
	var index uintptr
	set := func(value uintptr) {
		if d.argument = value; err == nil {
			err = call(d.setKernelArg, kernel, index, 8, uintptr(unsafe.Pointer(&d.argument)))
		}
		index++
	}
	for _, arg := range args {
		if arg.IsPointer {
			set(arg.Space)
		}
		set(uintptr(arg.Offset))
	}
	if err != nil {
		return err
	}
	d.global, d.size = groups*gpu.Threads, gpu.Threads
	return d.enqueue(d.enqueueNDRangeKernel, kernel, 1, 0, uintptr(unsafe.Pointer(&d.global)), uintptr(unsafe.Pointer(&d.size)))
}
