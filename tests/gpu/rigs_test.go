package gpu_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

// A rig is the environment in which a program finds something that stands in for a GPU, and no real one.
// Drivers read it once, so each use needs a process of its own.
type rig []string

func (r rig) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), r...)
	return cmd
}

func (r rig) with(settings ...string) rig { return append(r[:len(r):len(r)], settings...) }

func needLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-ins for a GPU run on Linux")
	}
}

func needFile(t *testing.T, path, what string) string {
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(t, what+", which .ci/gpu-tools installs")
	}
	return path
}

// pocl runs OpenCL on the CPU.
func pocl(t *testing.T) rig {
	needLinux(t)
	testenv.Tool(t, "ld") // PoCL links each kernel with it
	return rig{
		deviceVariable + "=opencl:0", "CUDA_VISIBLE_DEVICES=",
		"OCL_ICD_VENDORS=" + needFile(t, "/etc/OpenCL/vendors/pocl.icd", "PoCL"),
		"POCL_MEMORY_LIMIT=1", // GiB
		"POCL_CACHE_DIR=" + filepath.Join(scratch, "pocl"),
	}
}

// oclgrind simulates OpenCL, and writes each race and overrun to a log.
func oclgrind(t *testing.T, log string) rig {
	needLinux(t)
	return rig{
		deviceVariable + "=opencl:0",
		"OCL_ICD_VENDORS=" + needFile(t, "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "Oclgrind"),
		"OCLGRIND_DATA_RACES=1", "OCLGRIND_UNIFORM_WRITES=1", "OCLGRIND_CHECK_API=1", "OCLGRIND_MAX_ERRORS=5", "OCLGRIND_LOG=" + log,
		"OCLGRIND_BUILD_OPTIONS=-O0", // it cannot run all that its optimiser produces
	}
}

// standIn is the libcuda of testdata, which interprets PTX.
func standIn(t *testing.T) rig {
	needLinux(t)
	toolkit := filepath.Join(filepath.Dir(testenv.Tool(t, "ptxas")), "..")
	header := needFile(t, filepath.Join(toolkit, "targets/x86_64-linux/include/cuda.h"), "cuda.h")
	library := built(t, "libcuda.so.1", func(path string) *exec.Cmd {
		return exec.Command(testenv.Tool(t, "g++"), "-std=c++20", "-O1", "-Wall", "-Werror", "-ffp-contract=off", "-shared", "-fPIC",
			"-I", filepath.Dir(header), "-o", path, "testdata/libcuda/libcuda.cc")
	})
	return rig{deviceVariable + "=cuda:0", "LD_LIBRARY_PATH=" + filepath.Dir(library), "OCL_ICD_VENDORS=" + t.TempDir()}
}

var builds sync.Map

// built returns the path of a file that is made once for all tests.
func built(t *testing.T, name string, command func(path string) *exec.Cmd) string {
	path := filepath.Join(scratch, name)
	build, _ := builds.LoadOrStore(name, sync.OnceValues(command(path).CombinedOutput))
	if out, err := build.(func() ([]byte, error))(); err != nil {
		t.Fatalf("building %s: %v\n%s", name, err, out)
	}
	return path
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}
