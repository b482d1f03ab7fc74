package main

import (
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/kernel/spec"
)

func installCommand() *cobra.Command {
	var (
		options   spec.Options
		device    deviceFlag
		where     placeFlags
		papermill bool
	)
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Register the kernel with Jupyter",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Place, err = where.place(cmd); err != nil {
				return err
			}
			if options.Program, err = os.Executable(); err != nil {
				return err
			}
			options.Device = device.String()
			dir, err := spec.Install(options)
			if err != nil {
				return err
			}
			fmt.Printf("Installed the kernel in %s\nStart it with: jupyter lab\n", dir)
			if _, err := exec.LookPath("jupyter"); err != nil {
				fmt.Println("Jupyter is not on PATH: activate its environment, or run: pip install jupyterlab")
			}
			return teachPapermill(papermill)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.ECharts, "echarts", "", "a `FILE` with echarts.min.js, to make charts interactive offline")
	flags.BoolVar(&papermill, "papermill", false, "also teach the active Python environment's papermill to write Go parameters")
	where.addTo(cmd)
	device.addTo(cmd)
	return cmd
}

// teachPapermill changes a Python environment only when asked to, and otherwise says that it can.
func teachPapermill(asked bool) error {
	if !asked {
		if _, err := exec.LookPath("papermill"); err == nil {
			fmt.Println("For papermill to pass parameters to Go notebooks, install with --papermill.")
		}
		return nil
	}
	site, err := spec.InstallPapermill()
	if err == nil {
		fmt.Println("Installed papermill's Go translator in", site)
	}
	return err
}
