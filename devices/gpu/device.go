package gpu

import (
	"sync"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/pool"
)

// Device is a [device.Backend]. It claims nothing from its driver until it is first used.
type Device struct {
	self       device.Backend // what buffers point to
	properties Properties
	blocks     pool.Pool[block]

	mu     sync.Mutex
	driver Driver
	opened bool
}

// New returns the device that a driver controls.
func New(driver Driver) *Device {
	d := &Device{properties: driver.Properties(), driver: driver}
	d.self = d
	// A GPU fills memory far faster than Go collects, so garbage may take a good share of it.
	d.blocks = pool.Pool[block]{New: d.newBlock, Free: d.freeBlock, Capacity: d.Memory(), LeastBudget: d.Memory() / 8}
	return d
}

// Properties describes the device.
func (d *Device) Properties() Properties { return d.properties }

// Name is what selects the device.
func (d *Device) Name() string   { return d.properties.Name }
func (d *Device) String() string { return d.properties.Name }

// Model describes the hardware.
func (d *Device) Model() string { return d.properties.Model }

// Memory is the capacity in bytes.
func (d *Device) Memory() int { return d.properties.Memory }

// Open readies the device now, which its first use would otherwise do. After a failure it can be tried again.
func (d *Device) Open() error { return fault.Catch(func() { d.do(func() error { return nil }) }) }

// Wait returns when the device has done all that it was given.
func (d *Device) Wait() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.opened {
		d.check(d.driver.Wait())
	}
}

// do runs a call on the open driver, and panics if it fails.
func (d *Device) do(call func() error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.opened {
		d.check(d.driver.Open(d.properties.Float64))
		d.opened = true
	}
	d.check(call())
}

func (d *Device) check(err error) {
	if err != nil {
		panic(fault.Op("").Errorf("%s: %v", d.Name(), err))
	}
}
