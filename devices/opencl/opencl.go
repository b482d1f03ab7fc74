// Package opencl drives the devices of every installed OpenCL platform. They compile the kernels on first use.
//
// It is not for other programs to import: its names may change in any release.
package opencl

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/devices/internal/dynlib"
)

// Drivers loads the library and returns a driver for each usable device. The error says why any is not.
func Drivers() ([]gpu.Driver, error) {
	defer keepSignalHandlers()()
	cl, err := load()
	if err != nil {
		return nil, err
	}
	handles := cl.devices()
	if len(handles) == 0 {
		return nil, errors.New("no OpenCL driver offers a device; install the one from the GPU's maker")
	}
	var drivers []gpu.Driver
	var unusable []error
	for number, handle := range handles {
		if d, err := describe(cl, handle, number); err != nil {
			unusable = append(unusable, fmt.Errorf("device %d: %w", number, err))
		} else {
			drivers = append(drivers, d)
		}
	}
	return drivers, errors.Join(unusable...)
}

// devices lists the devices of all platforms. Having no platform, or no device, is an error to OpenCL.
func (cl *api) devices() (all []uintptr) {
	const most = 64
	var platforms, devices [most]uintptr
	var count uint32
	if call(cl.getPlatformIDs, most, uintptr(unsafe.Pointer(&platforms)), uintptr(unsafe.Pointer(&count))) != nil {
		return nil
	}
	for _, platform := range platforms[:min(count, most)] {
		if call(cl.getDeviceIDs, platform, deviceTypeAll, most, uintptr(unsafe.Pointer(&devices)), uintptr(unsafe.Pointer(&count))) == nil {
			all = append(all, devices[:min(count, most)]...)
		}
	}
	return all
}

func describe(cl *api, handle uintptr, number int) (*driver, error) {
	var name [1024]byte
	err := call(cl.getDeviceInfo, handle, deviceName, uintptr(len(name)), uintptr(unsafe.Pointer(&name)), 0)
	info := func(which uintptr) int {
		var value int // little-endian, so it also takes the answers of 32 bits
		err = errors.Join(err, call(cl.getDeviceInfo, handle, which, 8, uintptr(unsafe.Pointer(&value)), 0))
		return value
	}
	d := &driver{api: cl, device: handle, kernels: map[string]uintptr{}}
	d.exactDivision = info(deviceSingleFPConfig)&fpCorrectlyRoundedDivideSqrt != 0
	d.properties = gpu.Properties{
		Name: fmt.Sprint("opencl:", number), Model: dynlib.GoString(name[:]),
		Memory: info(deviceGlobalMemSize), LargestBlock: info(deviceMaxMemAllocSize), Units: info(deviceMaxComputeUnits),
		Float64: info(deviceDoubleFPConfig) != 0,
		OnHost:  info(deviceType)&deviceTypeCPU != 0, Integrated: info(deviceHostUnifiedMemory) != 0,
	}
	if threads := info(deviceMaxWorkGroupSize); err == nil && threads < gpu.Threads {
		err = fmt.Errorf("%s runs groups of %d threads; the kernels need %d", d.properties.Model, threads, gpu.Threads)
	}
	return d, err
}
