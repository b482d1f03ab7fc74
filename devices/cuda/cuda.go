// Package cuda drives NVIDIA GPUs through the driver's own library, so that no toolkit is needed.
// The kernels are embedded as PTX, which the driver compiles for the GPU at hand, and caches.
//
// It is not for other programs to import: its names may change in any release.
package cuda

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/devices/internal/dynlib"
)

// What the embedded PTX needs.
const (
	leastVersion    = 12000 // of CUDA: 1000 × major + 10 × minor
	leastCapability = 6
)

// Drivers loads the library and returns a driver for each usable GPU. The error says why any is not.
func Drivers() ([]gpu.Driver, error) {
	cu, err := load()
	if err != nil {
		return nil, err
	}
	var version, count int32
	if err := cu.call(cu.driverGetVersion, uintptr(unsafe.Pointer(&version))); err != nil {
		return nil, err
	}
	if version < leastVersion {
		return nil, fmt.Errorf("the NVIDIA driver supports CUDA %d.%d; update it to one for CUDA %d.0 or later",
			version/1000, version%1000/10, leastVersion/1000)
	}
	if err := cu.call(cu.init, 0); err != nil {
		return nil, err
	}
	if err := cu.call(cu.deviceGetCount, uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, errors.New("the NVIDIA driver finds no GPU")
	}
	var drivers []gpu.Driver
	var unusable []error
	for ordinal := range int(count) {
		if d, err := describe(cu, ordinal); err != nil {
			unusable = append(unusable, fmt.Errorf("device %d: %w", ordinal, err))
		} else {
			drivers = append(drivers, d)
		}
	}
	return drivers, errors.Join(unusable...)
}

func describe(cu *api, ordinal int) (*driver, error) {
	var handle int32
	if err := cu.call(cu.deviceGet, uintptr(unsafe.Pointer(&handle)), uintptr(ordinal)); err != nil {
		return nil, err
	}
	d := &driver{api: cu, device: uintptr(handle), functions: map[string]uintptr{}}
	var name [256]byte
	var memory int
	err := errors.Join(
		cu.call(cu.deviceGetName, uintptr(unsafe.Pointer(&name)), uintptr(len(name)), d.device),
		cu.call(cu.deviceTotalMem, uintptr(unsafe.Pointer(&memory)), d.device),
	)
	attribute := func(which uintptr) int {
		var value int32
		err = errors.Join(err, cu.call(cu.deviceGetAttribute, uintptr(unsafe.Pointer(&value)), which, d.device))
		return int(value)
	}
	d.pooled = attribute(attributeMemoryPoolsSupported) != 0
	d.properties = gpu.Properties{
		Name: fmt.Sprint("cuda:", ordinal), Model: dynlib.GoString(name[:]), Memory: memory, LargestBlock: memory,
		Units: attribute(attributeMultiprocessorCount), Float64: true, Integrated: attribute(attributeIntegrated) != 0,
	}
	if major := attribute(attributeComputeCapabilityMajor); err == nil && major < leastCapability {
		err = fmt.Errorf("%s has compute capability %d; the kernels need %d or more", d.properties.Model, major, leastCapability)
	}
	return d, err
}
