package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/devices/internal/dynlib"
)

// Values from cuda.h.
const (
	errorOutOfMemory    = 2
	errorIllegalAddress = 700
	errorLaunchTimeout  = 702
	errorHardwareStack  = 714 // the first of the other faults in a kernel
	errorLaunchFailed   = 719 // and the last

	attributeMultiprocessorCount    = 16
	attributeIntegrated             = 18
	attributeComputeCapabilityMajor = 75
	attributeMemoryPoolsSupported   = 115

	launchParamEnd           = 0
	launchParamBufferPointer = 1
	launchParamBufferSize    = 2

	defaultStream = 0
)

// api is the part of the driver API in use. A name ends in _v2 where cuda.h defines it so.
type api struct {
	init, driverGetVersion, getErrorString                      dynlib.Func
	deviceGetCount, deviceGet, deviceGetName, deviceTotalMem    dynlib.Func
	deviceGetAttribute, primaryCtxRetain, ctxSetCurrent         dynlib.Func
	moduleLoadData, moduleGetFunction, launchKernel, streamSync dynlib.Func
	memAlloc, memFree, memAllocAsync, memFreeAsync              dynlib.Func
	memcpyHtoD, memcpyDtoH, memcpyDtoDAsync                     dynlib.Func
}

func load() (*api, error) {
	name := "libcuda.so.1"
	switch runtime.GOOS {
	case "windows":
		name = "nvcuda.dll"
	case "darwin":
		return nil, errors.New("macOS has no CUDA")
	}
	lib, err := dynlib.Open(name)
	if err != nil {
		return nil, fmt.Errorf("no NVIDIA driver is installed (%w)", err)
	}
	return &api{
		init:               lib.Func("cuInit"),
		driverGetVersion:   lib.Func("cuDriverGetVersion"),
		getErrorString:     lib.Func("cuGetErrorString"),
		deviceGetCount:     lib.Func("cuDeviceGetCount"),
		deviceGet:          lib.Func("cuDeviceGet"),
		deviceGetName:      lib.Func("cuDeviceGetName"),
		deviceTotalMem:     lib.Func("cuDeviceTotalMem_v2"),
		deviceGetAttribute: lib.Func("cuDeviceGetAttribute"),
		primaryCtxRetain:   lib.Func("cuDevicePrimaryCtxRetain"),
		ctxSetCurrent:      lib.Func("cuCtxSetCurrent"),
		moduleLoadData:     lib.Func("cuModuleLoadData"),
		moduleGetFunction:  lib.Func("cuModuleGetFunction"),
		launchKernel:       lib.Func("cuLaunchKernel"),
		streamSync:         lib.Func("cuStreamSynchronize"),
		memAlloc:           lib.Func("cuMemAlloc_v2"),
		memFree:            lib.Func("cuMemFree_v2"),
		memAllocAsync:      lib.Func("cuMemAllocAsync"),
		memFreeAsync:       lib.Func("cuMemFreeAsync"),
		memcpyHtoD:         lib.Func("cuMemcpyHtoD_v2"),
		memcpyDtoH:         lib.Func("cuMemcpyDtoH_v2"),
		memcpyDtoDAsync:    lib.Func("cuMemcpyDtoDAsync_v2"),
	}, lib.Err()
}

// call turns a function's CUresult into an error.
//
//go:uintptrescapes
func (cu *api) call(f dynlib.Func, args ...uintptr) error {
	result := int32(f.Call(args...))
	switch result {
	case 0:
		return nil
	case errorOutOfMemory:
		return fmt.Errorf("%s: %w", f.Name, gpu.ErrNoRoom)
	}
	var text *byte
	cu.getErrorString.Call(uintptr(result), uintptr(unsafe.Pointer(&text)))
	err := fmt.Errorf("%s: %s (CUDA error %d)", f.Name, dynlib.GoStringAt(text), result)
	if result == errorIllegalAddress || result == errorLaunchTimeout || errorHardwareStack <= result && result <= errorLaunchFailed {
		return fmt.Errorf("%w; the device is lost until tensorrepl starts again", err)
	}
	return err
}
