package gpu_test

import (
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cuda"
	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/devices/opencl"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// driverUnderTest returns another driver of the device under test, for a test to wrap.
func driverUnderTest(t *testing.T) gpu.Driver {
	name, list := deviceUnderTest(t).Name(), opencl.Drivers
	if strings.HasPrefix(name, "cuda") {
		list = cuda.Drivers
	}
	drivers, err := list()
	for _, driver := range drivers {
		if driver.Properties().Name == name {
			return driver
		}
	}
	t.Fatalf("%s has gone: %v", name, err)
	return nil
}

func on(d *gpu.Device, x *ragged.Tensor) *ragged.Tensor {
	return (*ragged.Tensor)((*array.Array)(x).To(d))
}

// costs is what an op asks of a driver. A transfer in either direction waits for the device.
type costs struct{ launches, transfers, bytesRead int }

type counting struct {
	gpu.Driver
	*costs
}

func (c counting) Launch(kernel string, groups int, args []gpu.Arg) error {
	c.launches++
	return c.Driver.Launch(kernel, groups, args)
}

func (c counting) Copy(dst, src gpu.Pointer, size int) error {
	c.launches++
	return c.Driver.Copy(dst, src, size)
}

func (c counting) Write(dst gpu.Pointer, src []byte) error {
	c.transfers++
	return c.Driver.Write(dst, src)
}

func (c counting) Read(dst []byte, src gpu.Pointer) error {
	c.transfers++
	c.bytesRead += len(dst)
	return c.Driver.Read(dst, src)
}

func TestDeviceSmallOpsMakeFewCalls(t *testing.T) {
	var spent costs
	d := gpu.New(counting{driverUnderTest(t), &spent})
	w := newWorkload(32, 20, 8)
	w.x, w.values, w.table = on(d, w.x), on(d, w.values), on(d, w.table)
	w.order, w.mask, w.targets = on(d, w.order), on(d, w.mask), on(d, w.targets)
	most := map[string]costs{
		"copy": {launches: 1}, "last": {launches: 1}, "sum": {launches: 1}, "scatter-add": {launches: 4},
		"gather": {launches: 3, transfers: 1}, "pad": {launches: 4, transfers: 1},
		"reorder": {launches: 7, transfers: 2}, "cond": {launches: 18, transfers: 4},
	}
	for _, op := range w.ops() {
		op.run() // which may leave a remembered extent
		spent = costs{}
		op.run()
		if limit := most[op.name]; spent.launches > limit.launches || spent.transfers > limit.transfers {
			t.Errorf("%s takes %d launches and %d transfers; want at most %d and %d", op.name, spent.launches, spent.transfers, limit.launches, limit.transfers)
		}
	}
}

func TestDeviceKeepsItsData(t *testing.T) {
	const sequences = 40_000 // so that one byte each is far more than a screen shows
	var spent costs
	d := gpu.New(counting{driverUnderTest(t), &spent})
	x := on(d, newWorkload(sequences, 8, 1).x)
	y := ops.Softmax(ops.Reorder(x, ops.Rank(x, 0)))
	if _, shown := visual.Render(y, display.Medium{}); !shown || spent.bytesRead > sequences {
		t.Errorf("three ops and printing read %d bytes from the device; shown: %v", spent.bytesRead, shown)
	}
}

// withoutFloat64 is a device such as Apple's.
type withoutFloat64 struct{ gpu.Driver }

func (w withoutFloat64) Properties() gpu.Properties {
	properties := w.Driver.Properties()
	properties.Float64 = false
	return properties
}

func TestDeviceWithoutFloat64(t *testing.T) {
	if strings.HasPrefix(deviceUnderTest(t).Name(), "cuda") {
		t.Skip("every CUDA device has float64")
	}
	d := gpu.New(withoutFloat64{driverUnderTest(t)})
	x := ragged.Of([]float64{1})
	wantError(t, "has no float64; use float32", func() { on(d, x) })
	wantError(t, "has no float64; use float32", func() { ops.Cast(on(d, ragged.Of([]int{1})), ragged.Float64) })
	sweep(t, d)
}
