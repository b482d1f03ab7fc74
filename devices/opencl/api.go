package opencl

import (
	"fmt"
	"runtime"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/devices/internal/dynlib"
)

// Values from CL/cl.h.
const (
	memObjectAllocationFailure = -4
	outOfHostMemory            = -6

	deviceType              = 0x1000
	deviceMaxComputeUnits   = 0x1002
	deviceMaxWorkGroupSize  = 0x1004
	deviceMaxMemAllocSize   = 0x1010
	deviceSingleFPConfig    = 0x101B
	deviceGlobalMemSize     = 0x101F
	deviceName              = 0x102B
	deviceDoubleFPConfig    = 0x1032
	deviceHostUnifiedMemory = 0x1035
	programBuildLog         = 0x1183

	deviceTypeCPU                    = 1 << 1
	deviceTypeAll                    = 0xFFFFFFFF
	fpCorrectlyRoundedDivideSqrt     = 1 << 7
	memReadWrite                     = 1 << 0
	migrateMemObjectContentUndefined = 1 << 1

	blocking = 1
)

// api is the part of OpenCL 1.2 in use.
type api struct {
	getPlatformIDs, getDeviceIDs, getDeviceInfo                dynlib.Func
	createContext, createCommandQueue, finish                  dynlib.Func
	createProgramWithSource, buildProgram, getProgramBuildInfo dynlib.Func
	createKernel, setKernelArg, enqueueNDRangeKernel           dynlib.Func
	createBuffer, releaseMemObject, enqueueMigrateMemObjects   dynlib.Func
	enqueueWriteBuffer, enqueueReadBuffer, enqueueCopyBuffer   dynlib.Func
}

func load() (*api, error) {
	name := "libOpenCL.so.1"
	switch runtime.GOOS {
	case "windows":
		name = "OpenCL.dll"
	case "darwin":
		name = "/System/Library/Frameworks/OpenCL.framework/OpenCL"
	}
	lib, err := dynlib.Open(name)
	if err != nil {
		return nil, fmt.Errorf("OpenCL is not installed (%w)", err)
	}
	return &api{
		getPlatformIDs:           lib.Func("clGetPlatformIDs"),
		getDeviceIDs:             lib.Func("clGetDeviceIDs"),
		getDeviceInfo:            lib.Func("clGetDeviceInfo"),
		createContext:            lib.Func("clCreateContext"),
		createCommandQueue:       lib.Func("clCreateCommandQueue"),
		finish:                   lib.Func("clFinish"),
		createProgramWithSource:  lib.Func("clCreateProgramWithSource"),
		buildProgram:             lib.Func("clBuildProgram"),
		getProgramBuildInfo:      lib.Func("clGetProgramBuildInfo"),
		createKernel:             lib.Func("clCreateKernel"),
		setKernelArg:             lib.Func("clSetKernelArg"),
		enqueueNDRangeKernel:     lib.Func("clEnqueueNDRangeKernel"),
		createBuffer:             lib.Func("clCreateBuffer"),
		releaseMemObject:         lib.Func("clReleaseMemObject"),
		enqueueMigrateMemObjects: lib.Func("clEnqueueMigrateMemObjects"),
		enqueueWriteBuffer:       lib.Func("clEnqueueWriteBuffer"),
		enqueueReadBuffer:        lib.Func("clEnqueueReadBuffer"),
		enqueueCopyBuffer:        lib.Func("clEnqueueCopyBuffer"),
	}, lib.Err()
}

// call calls a function that returns a status.
//
//go:uintptrescapes
func call(f dynlib.Func, args ...uintptr) error { return failure(f, int32(f.Call(args...))) }

func failure(f dynlib.Func, status int32) error {
	switch status {
	case 0:
		return nil
	case memObjectAllocationFailure, outOfHostMemory:
		return fmt.Errorf("%s: %w", f.Name, gpu.ErrNoRoom)
	}
	return fmt.Errorf("%s: OpenCL error %d", f.Name, status)
}
