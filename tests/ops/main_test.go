package ops_test

import (
	"cmp"
	"fmt"
	"os"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices"
)

// TestMain runs the suite on the device that TENSORREPL_TEST_DEVICE names, or else on the CPU.
func TestMain(m *testing.M) {
	if err := devices.Use(cmp.Or(os.Getenv("TENSORREPL_TEST_DEVICE"), "cpu")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}
