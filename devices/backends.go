package devices

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
)

// backEnd is one way to reach GPUs. Its library is loaded when its devices are first asked for.
type backEnd struct {
	name    string
	drivers func() ([]gpu.Driver, error)

	once    sync.Once
	loaded  atomic.Bool
	devices []*gpu.Device
	absence error // why there are no devices, or fewer than there might be
}

// backEnds is in order of preference.
var backEnds = [...]*backEnd{{name: "cuda", drivers: cudaDrivers}, {name: "opencl", drivers: openCLDrivers}}

func (b *backEnd) list() []*gpu.Device {
	b.once.Do(func() {
		drivers, err := b.drivers()
		for _, driver := range drivers {
			b.devices = append(b.devices, gpu.New(driver))
		}
		if err != nil {
			b.absence = fmt.Errorf("%s: %w", b.name, err)
		}
		b.loaded.Store(true)
	})
	return b.devices
}

// find takes the name of one device, or that of the back end for its first.
func (b *backEnd) find(name string) (Device, error) {
	var names []string
	for _, d := range b.list() {
		if name == d.Name() || name == b.name {
			return d, nil
		}
		names = append(names, d.Name())
	}
	if names == nil {
		return nil, b.absence
	}
	return nil, errors.Join(fmt.Errorf("%s has only %v", b.name, names), b.absence)
}

// bestGPU returns the real GPU with most memory of its own, from the first back end that has one.
func bestGPU() (Device, error) {
	ownMemory := func(d *gpu.Device) int {
		if d.Properties().Integrated {
			return 0
		}
		return d.Memory()
	}
	var reasons []error
	for _, b := range backEnds {
		var candidates []*gpu.Device
		for _, d := range b.list() {
			if d.Properties().OnHost {
				reasons = append(reasons, fmt.Errorf("%s is the CPU (%s)", d, d.Model()))
			} else {
				candidates = append(candidates, d)
			}
		}
		if candidates != nil {
			return slices.MaxFunc(candidates, func(a, b *gpu.Device) int { return cmp.Compare(ownMemory(a), ownMemory(b)) }), nil
		}
		reasons = append(reasons, b.absence)
	}
	return nil, errors.Join(reasons...)
}
