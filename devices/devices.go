// Package devices lists the processors that tensors can live on, and chooses where new tensors are made.
// An op runs where its inputs are; nothing moves between devices unless asked.
// No GPU driver is loaded until a GPU is asked for, or the devices are listed.
package devices

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Device is a processor with its memory. Devices can be compared with ==.
type Device = device.Info

var chosen atomic.Pointer[Device]

// List returns the devices present, the CPU first.
func List() []Device {
	all := []Device{cpu.Device}
	for _, b := range backEnds {
		for _, d := range b.list() {
			all = append(all, d)
		}
	}
	return all
}

// Missing says, a line for each, why a back end or one of its devices is not in [List]. It is nil if none is missing.
func Missing() error {
	var reasons []error
	for _, b := range backEnds {
		b.list()
		reasons = append(reasons, b.absence)
	}
	return errors.Join(reasons...)
}

// Find returns the device named "cpu", "cuda:N" or "opencl:N", or for "gpu" the best GPU present.
func Find(name string) (Device, error) {
	d, err := find(strings.ToLower(name))
	if err != nil {
		return nil, fmt.Errorf("no device %q: %s", name, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return d, nil
}

func find(name string) (Device, error) {
	switch name {
	case "cpu":
		return cpu.Device, nil
	case "gpu":
		return bestGPU()
	}
	for _, b := range backEnds {
		if kind, _, _ := strings.Cut(name, ":"); kind == b.name {
			return b.find(name)
		}
	}
	return nil, errors.New("want cpu, gpu, cuda:N or opencl:N")
}

// Use makes the named device the one on which new tensors are made. Existing tensors stay where they are.
func Use(name string) error {
	d, err := Find(name)
	if g, ok := d.(*gpu.Device); ok {
		err = g.Open()
	}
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

// Wait returns when every device has finished the ops that it was given. An op on a GPU returns as soon as
// it is queued, so call Wait before reading a clock. Reading a tensor's values needs no Wait.
func Wait() {
	for _, b := range backEnds {
		if b.loaded.Load() {
			for _, d := range b.devices {
				d.Wait()
			}
		}
	}
}
