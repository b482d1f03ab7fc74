package gpu_test

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	cuda, openCL := standIn(t), pocl(t)
	both := openCL.with("LD_LIBRARY_PATH=" + scratch)
	const gather = "x := ragged.Of([][]float32{{1, 2}, {3}})\nops.Gather(x, []int{1, 0})\n"
	for _, c := range []struct {
		name        string
		rig         rig
		args, cells string
		fails       bool
		want        string
	}{
		{name: "both back ends", rig: both, args: "devices",
			want: `^cpu .*\ncuda:0 +Stand-in 9\.0 +256 MiB  \(gpu\)\nopencl:0 .* 1 GiB\n$`},
		{name: "the best GPU", rig: cuda.with("STANDIN_GPUS=4096:5:0,1024:8:1,2048:9:1"), args: "devices",
			want: `cuda:1 .*GiB\ncuda:2 .*\(gpu\)\n\ncuda: device 0: Stand-in 5\.0 has compute capability 5; the kernels need 6 or more\nopencl: \w+`},
		{name: "an old driver", rig: cuda.with("STANDIN_VERSION=11080"), args: "devices",
			want: `cuda: the NVIDIA driver supports CUDA 11\.8; update it`},
		{name: "a driver and no GPU", rig: cuda.with("STANDIN_GPUS="), args: "devices",
			want: `cuda: cuInit: no device \(CUDA error 100\)`},
		{name: "the check", rig: openCL, args: "devices --check",
			want: `checking opencl:0: agrees with the CPU in \d+ trials; copies at [\d.]+ GB/s`},
		{name: "a failed check", rig: cuda.with("STANDIN_FAULT=iota"), args: "devices --check", fails: true,
			want: `checking cuda:0: FAILED\n.*illegal address`},
		{name: "gpu is never the CPU", rig: openCL, args: "--device gpu", fails: true,
			want: `no device "gpu": cuda: .*; opencl:0 is the CPU`},
		{name: "an absent device", rig: cuda, args: "--device cuda:1", fails: true,
			want: `no device "cuda:1": cuda has only \[cuda:0\]`},
		{name: "the flag", rig: both, args: "--device gpu", cells: gather,
			want: `· cuda:0\n(?s:.*)│ 3\n.*│ 1 +2\n`},
		{name: "the command", rig: both, cells: "%device opencl\n" + gather,
			want: `· opencl:0\n(?s:.*)│ 3\n.*│ 1 +2\n`},
		{name: "between devices", rig: both.with("STANDIN_GPUS=64:9:1,64:8:0"), args: "--device cuda:1",
			cells: gather + `ops.Sum(ops.Mul(x.To("cuda:0"), 2).To("opencl:0"), 0).Data()` + "\nops.Sum(x, 0).Data()\n",
			want:  `\[6 6\]\n\[3 3\]\n`},
		{name: "a broken context", rig: cuda.with("STANDIN_FAULT=descend"), args: "--device cuda", cells: gather, fails: true,
			want: `cuda:0: .*illegal address \(CUDA error 700\); the device is lost until tensorrepl starts again`},
	} {
		t.Run(c.name, func(t *testing.T) {
			cmd := c.rig.command(binary.Path(t), strings.Fields(c.args)...)
			cmd.Stdin = strings.NewReader(c.cells)
			out, err := cmd.CombinedOutput()
			if (err != nil) != c.fails || !regexp.MustCompile(c.want).Match(out) {
				t.Errorf("ended with %v, and printed\n%s\nwant %s", err, out, c.want)
			}
		})
	}
}

func TestTheCPUNeedsNoDriver(t *testing.T) {
	t.Parallel()
	logs := filepath.Join(t.TempDir(), "loader")
	loadsDriver := func(cells string) (loads bool) {
		cmd := pocl(t).with("LD_DEBUG=libs", "LD_DEBUG_OUTPUT="+logs).command(binary.Path(t), "--device", "cpu")
		cmd.Stdin = strings.NewReader(cells)
		succeed(t, cmd)
		files, _ := filepath.Glob(logs + ".*")
		for _, file := range files {
			loads = loads || regexp.MustCompile(`libcuda|libOpenCL`).Match(readFile(t, file))
		}
		return loads
	}
	if loadsDriver("%time ops.Sum(ragged.Of([][]int{{1}}).To(\"cpu\"), 0)\n") {
		t.Error("a driver was looked for")
	}
	if !loadsDriver("devices.List()\n") {
		t.Error("the loader's log shows no driver even when devices are listed")
	}
}

// It builds a small program, since only package devices differs with the tag.
func TestNoGPUBuildIsStatic(t *testing.T) {
	t.Parallel()
	needLinux(t)
	program := filepath.Join(t.TempDir(), "static")
	build := exec.Command(testenv.Tool(t, "go"), "build", "-tags", "nogpu", "-o", program, "./testdata/static")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	succeed(t, build)
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if file.Section(".interp") != nil {
		t.Error("the program needs a dynamic loader")
	}
	if out := succeed(t, exec.Command(program)); !strings.Contains(out, "cuda: this program was built with -tags nogpu") {
		t.Errorf("it printed %q", out)
	}
}
