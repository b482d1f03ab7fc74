// Package devices lists the processors that tensors can live on, and chooses where new tensors are made.
// An op runs where its inputs are; nothing moves between devices unless asked.
package devices

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Device is a processor with its memory. Devices can be compared with ==.
type Device = device.Info

var chosen atomic.Pointer[Device]

// List returns the devices present, the CPU first.
func List() []Device { return []Device{cpu.Device} }

// Find returns the device with a name such as "cpu".
func Find(name string) (Device, error) {
	var names []string
	for _, d := range List() {
		if strings.EqualFold(name, d.Name()) {
			return d, nil
		}
		names = append(names, d.Name())
	}
	return nil, fmt.Errorf("no device %q; the devices here are: %s", name, strings.Join(names, ", "))
}

// Use makes the named device the one on which new tensors are made. Existing tensors stay where they are.
func Use(name string) error {
	d, err := Find(name)
	if err == nil {
		chosen.Store(&d)
	}
	return err
}

// Current returns the device on which new tensors are made.
func Current() Device {
	if d := chosen.Load(); d != nil {
		return *d
	}
	return cpu.Device
}
