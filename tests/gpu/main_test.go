// Package gpu_test tests the GPU back ends.
//
// The tests named TestDevice… and the benchmarks run on the device that TENSORREPL_TEST_DEVICE names.
// The others need no GPU: they run those tests, and the suites of the ops, on what can stand in for one.
package gpu_test

import (
	"os"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/devices/gpu"
)

const deviceVariable = "TENSORREPL_TEST_DEVICE"

// scratch holds what several tests share, such as compiled code.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "tensorrepl-gpu"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// deviceUnderTest makes the device current.
func deviceUnderTest(t testing.TB) *gpu.Device {
	t.Helper()
	name := os.Getenv(deviceVariable)
	if name == "" {
		t.Skipf("runs on the device that %s names", deviceVariable)
	}
	if err := devices.Use(name); err != nil {
		t.Fatal(err)
	}
	d, ok := devices.Current().(*gpu.Device)
	if !ok {
		t.Skipf("%s is no GPU", name)
	}
	return d
}
