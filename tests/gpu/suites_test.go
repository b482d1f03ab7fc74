package gpu_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

func runTests(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	cmd.Args = append(cmd.Args, "-test.v", "-test.timeout=5m")
	if out := succeed(t, cmd); !strings.Contains(out, "--- PASS") {
		t.Errorf("no test ran:\n%s", out)
	}
}

// runSuites runs this package's tests of a device, and the tests of the ops, with some flags.
func runSuites(t *testing.T, r rig, flags ...string) {
	t.Run("device", func(t *testing.T) { runTests(t, r.command(os.Args[0], "-test.run=^TestDevice")) })
	for _, suite := range []string{"ops", "library"} {
		t.Run(suite, func(t *testing.T) {
			folder := filepath.Join(testenv.Root(t), "tests", suite)
			cmd := r.command(built(t, suite+".test", func(path string) *exec.Cmd {
				return exec.Command(testenv.Tool(t, "go"), "test", "-c", "-vet=off", "-o", path, folder)
			}), flags...)
			cmd.Dir = folder
			runTests(t, cmd)
		})
	}
}

func TestOpenCLOnPoCL(t *testing.T) {
	t.Parallel()
	runSuites(t, pocl(t))
}

func TestCUDAOnTheStandIn(t *testing.T) {
	t.Parallel()
	r := standIn(t)
	runSuites(t, r, "-test.skip=GRU") // interpreted, training takes over a minute
	t.Run("without memory pools", func(t *testing.T) {
		runTests(t, r.with("STANDIN_GPUS=4:6:0").command(os.Args[0], "-test.run=^TestDevice(Memory|Survives)"))
	})
}

// Oclgrind exits with 0 whatever it finds, so its log is the verdict.
func TestOclgrindFindsNoRaceOrOverrun(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	runTests(t, oclgrind(t, log).command(os.Args[0], "-test.run=^TestDeviceAgreesWithTheCPU$", "-effort=least"))
	if found, err := os.ReadFile(log); err != nil || len(found) > 0 {
		t.Errorf("Oclgrind's log (%v):\n%s", err, found)
	}
}
