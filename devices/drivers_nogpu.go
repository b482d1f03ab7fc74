//go:build nogpu

package devices

import (
	"errors"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
)

var cudaDrivers, openCLDrivers = noDrivers, noDrivers

func noDrivers() ([]gpu.Driver, error) {
	return nil, errors.New("this program was built with -tags nogpu")
}
