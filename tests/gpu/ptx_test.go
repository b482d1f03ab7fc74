package gpu_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

const ptxPath = "../../devices/cuda/kernels.ptx"

func readFile(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestPTXIsCurrent(t *testing.T) {
	t.Parallel()
	const advice = "run go generate ./devices/cuda, with the tools of .ci/gpu-tools on PATH"
	embedded := readFile(t, ptxPath)
	if !bytes.Contains(embedded, fmt.Appendf(nil, "%x", sha256.Sum256([]byte(gpu.Source(true))))) {
		t.Fatal("the kernels have changed: ", advice)
	}
	needLinux(t)
	needFile(t, filepath.Join(filepath.Dir(testenv.Tool(t, "ptxas")), "../lib/libnvrtc.so.12.0.76"), "NVRTC 12.0.76")
	fresh := filepath.Join(t.TempDir(), "fresh.ptx")
	succeed(t, exec.Command(testenv.Tool(t, "go"), "run", "../../devices/cuda/internal/ptxgen", fresh))
	if !bytes.Equal(readFile(t, fresh), embedded) {
		t.Error("NVRTC gives other PTX: ", advice)
	}
}

// ptxas may spill a few registers to fit more threads. More than that would be slow, and is easy to miss.
func TestPTXAssembles(t *testing.T) {
	t.Parallel()
	for _, architecture := range []string{"sm_60", "sm_90"} {
		report := succeed(t, exec.Command(testenv.Tool(t, "ptxas"), "--gpu-name", architecture, "--warning-as-error", "--verbose",
			"--output-file", filepath.Join(t.TempDir(), "kernels.cubin"), ptxPath))
		spills := regexp.MustCompile(`(\w+)\n.* (\d+) bytes spill stores`).FindAllStringSubmatch(report, -1)
		if len(spills) == 0 {
			t.Fatalf("ptxas reports no kernels:\n%s", report)
		}
		for _, spill := range spills {
			if size, _ := strconv.Atoi(spill[2]); size > 16 {
				t.Errorf("on %s, %s spills %s bytes of registers", architecture, spill[1], spill[2])
			}
		}
	}
}
