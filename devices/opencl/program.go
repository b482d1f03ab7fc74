package opencl

import (
	"fmt"
	"regexp"
	"strings"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/internal/dynlib"
)

// withOffsets follows each pointer parameter of each kernel with an offset in bytes, which the kernel adds
// first. OpenCL passes only whole buffers, and a view may start anywhere in one.
func withOffsets(source string) string {
	kernel := regexp.MustCompile(`(?m)^KERNEL [^{]*\{`)
	pointer := regexp.MustCompile(`(GLOBAL [\w ]+\*)(\w+)`)
	return kernel.ReplaceAllStringFunc(source, func(head string) string {
		var additions strings.Builder
		for _, match := range pointer.FindAllStringSubmatch(head, -1) {
			fmt.Fprintf(&additions, " %[2]s = (%[1]s)((GLOBAL u8 *)%[2]s + %[2]s_offset);", match[1], match[2])
		}
		return pointer.ReplaceAllString(head, "$0, i64 ${2}_offset") + additions.String()
	})
}

func (d *driver) build(kernels string) (err error) {
	source := dynlib.CString(withOffsets(kernels))
	if d.program, err = d.create(d.createProgramWithSource, d.context, 1, uintptr(unsafe.Pointer(&source)), 0); err != nil {
		return err
	}
	options := "-cl-std=CL1.2 -w" // some compilers print their warnings on the user's terminal
	if d.exactDivision {
		options += " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	err = call(d.buildProgram, d.program, 1, uintptr(unsafe.Pointer(&d.device)), uintptr(unsafe.Pointer(dynlib.CString(options))), 0, 0)
	if err != nil {
		return fmt.Errorf("the driver could not compile the kernels: %w\n%.2000s", err, d.buildLog())
	}
	return nil
}

func (d *driver) buildLog() string {
	var size int
	d.getProgramBuildInfo.Call(d.program, d.device, programBuildLog, 0, 0, uintptr(unsafe.Pointer(&size)))
	log := make([]byte, size+1)
	d.getProgramBuildInfo.Call(d.program, d.device, programBuildLog, uintptr(size), uintptr(unsafe.Pointer(&log[0])), 0)
	return dynlib.GoString(log)
}

func (d *driver) kernel(name string) (kernel uintptr, err error) {
	kernel, found := d.kernels[name]
	if !found {
		if kernel, err = d.create(d.createKernel, d.program, uintptr(unsafe.Pointer(dynlib.CString(name)))); err == nil {
			d.kernels[name] = kernel
		}
	}
	return kernel, err
}
