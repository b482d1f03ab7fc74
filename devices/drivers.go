//go:build !nogpu

package devices

import (
	"github.com/tensorrepl/tensorrepl/devices/cuda"
	"github.com/tensorrepl/tensorrepl/devices/opencl"
)

var cudaDrivers, openCLDrivers = cuda.Drivers, opencl.Drivers
