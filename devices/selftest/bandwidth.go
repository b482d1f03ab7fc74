package selftest

import (
	"time"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Bandwidth returns the bytes a second, read plus written, of a copy within a device that is too large for its caches.
func Bandwidth(d devices.Device) (perSecond float64, err error) {
	const largest, rounds, copies = 512 << 20, 3, 4
	dev := d.(device.Backend)
	err = fault.Catch(func() {
		src := device.Iota(dev, min(largest, dev.Memory()/8)/8, 0, 1)
		dst := dev.Alloc(dtype.Int64, src.Len())
		for range rounds {
			start := time.Now()
			for range copies {
				dev.Join(dst, []device.Buffer{src})
			}
			devices.Wait()
			perSecond = max(perSecond, float64(2*copies*src.Size())/time.Since(start).Seconds())
		}
	})
	return perSecond, err
}
