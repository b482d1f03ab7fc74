package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/kernel/spec"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
	"github.com/tensorrepl/tensorrepl/repl/terminal"
	"github.com/tensorrepl/tensorrepl/repl/worker"
)

// doctorPatience is how long all the programs that doctor starts may take.
const doctorPatience = time.Minute

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check Jupyter, the kernels and the devices, and say what to do",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), doctorPatience)
			defer cancel()
			d := doctor{versionLine: cmd.Root().Name() + " version " + version()}
			d.checkCells(ctx)
			for _, k := range d.findKernels(ctx) {
				d.checkKernel(ctx, k)
			}
			d.checkDevices()
			if d.failed {
				return exitStatus(1)
			}
			return nil
		},
	}
}

// doctor prints a line for each thing that it checks, and under it what to do.
type doctor struct {
	versionLine string
	failed      bool
}

type verdict string

const (
	fine   verdict = "ok"
	note   verdict = "note"
	broken verdict = "FAIL"
)

func (d *doctor) say(v verdict, finding string, advice ...string) {
	d.failed = d.failed || v == broken
	fmt.Printf("%-6s%s\n", v, strings.ReplaceAll(strings.Join(append([]string{finding}, advice...), "\n"), "\n", "\n      "))
}

func (d *doctor) checkCells(ctx context.Context) {
	session := worker.Start(worker.Options{})
	defer session.Close()
	cell := repl.Cell{Name: "doctor", Code: "_ = ops.Sum(ragged.Of([][]int{{1, 2}, {3}}), 0)"}
	if failure := session.Execute(ctx, cell, terminal.NewPlain(os.Stdin, os.Stdout, os.Stderr)); failure != nil {
		d.say(broken, d.versionLine+" cannot run a cell: "+failure.Text(), "Cells run in a child process; check that this account may start one.")
		return
	}
	d.say(fine, d.versionLine+" runs cells")
}

// findKernels asks Jupyter, and without it looks in the user's own folder.
func (d *doctor) findKernels(ctx context.Context) (kernels []spec.Kernel) {
	if jupyter, err := exec.LookPath("jupyter"); err != nil {
		d.say(broken, "jupyter is not on PATH", "Activate its environment, or run: pip install jupyterlab", "The prompt and \"tensorrepl run\" work without it.")
	} else if kernels, err = spec.Known(ctx, jupyter); err != nil {
		d.say(broken, "jupyter cannot list its kernels: "+err.Error(), "Run: pip install --upgrade jupyterlab")
	} else {
		d.say(fine, "jupyter is "+jupyter)
	}
	if kernels != nil {
		return kernels
	}
	dir, err := spec.Place{Name: kernelName()}.Dir()
	k, readErr := spec.Read(dir)
	if err = errors.Join(err, readErr); err != nil {
		d.say(broken, err.Error(), "Run: "+kernelName()+" install")
		return nil
	}
	return []spec.Kernel{k}
}

func (d *doctor) checkKernel(ctx context.Context, k spec.Kernel) {
	subject := fmt.Sprintf("the kernel in %s ", k.Dir)
	reinstall := "Run: " + installLine(k.Dir)
	versionLine, err := k.Version(ctx)
	if err == nil && k.Device != "" {
		_, err = devices.Find(k.Device)
	}
	if err != nil {
		d.say(broken, subject+"cannot start: "+err.Error(), reinstall)
		return
	}
	if _, err := os.Stat(k.ECharts); k.ECharts != "" && err != nil {
		d.say(broken, subject+"has lost "+k.ECharts, reinstall+" --echarts FILE")
	} else if versionLine != d.versionLine {
		d.say(note, subject+"starts "+k.Program+", which is "+versionLine, "To start this program instead, run: "+installLine(k.Dir))
	} else {
		d.say(fine, subject+"starts "+k.Program)
	}
}

// installLine returns the command that replaces the kernel in a folder.
func installLine(dir string) string {
	name, data := filepath.Base(dir), filepath.Dir(filepath.Dir(dir))
	line := kernelName() + " install" // a program that build made has its kernel's name
	if name != kernelName() {
		line += " --name " + name
	}
	if own, _ := (spec.Place{Name: name}).Dir(); own == dir {
		return line
	}
	if prefix, ok := strings.CutSuffix(data, filepath.FromSlash("/share/jupyter")); ok {
		return line + " --prefix " + symbols.ShellWord(prefix)
	}
	return line + ", with JUPYTER_DATA_DIR set to " + data
}

func (d *doctor) checkDevices() {
	for _, device := range devices.List() {
		d.say(fine, fmt.Sprintf("%s: %s, %s", device.Name(), device.Model(), fault.Bytes(device.Memory())))
	}
	if gpu, err := devices.Find("gpu"); err == nil {
		d.say(note, "the best GPU is "+gpu.Name(), "Test it with \"tensorrepl devices --check\", and use it with --device gpu.")
	} else {
		d.say(note, "there is no GPU, and none is needed", "If this machine has one, install its maker's driver.")
	}
	if why := devices.Missing(); why != nil {
		d.say(note, why.Error())
	}
}
