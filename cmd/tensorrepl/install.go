package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/kernel/spec"
)

func installCommand() *cobra.Command {
	var (
		options              spec.Options
		device               deviceFlag
		sysPrefix, papermill bool
	)
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Register the kernel with Jupyter",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if cmd.Flags().Changed("prefix") && options.Prefix == "" {
				return errors.New("--prefix is empty")
			}
			if sysPrefix {
				if options.Prefix, err = spec.SysPrefix(); err != nil {
					return err
				}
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
			return teachPapermill(papermill)
		},
	}
	flags := cmd.Flags()
	flags.Bool("user", false, "install for this user (the default)")
	flags.BoolVar(&sysPrefix, "sys-prefix", false, "install in the active Python environment")
	flags.StringVar(&options.Prefix, "prefix", "", "install in `DIR`/share/jupyter")
	cmd.MarkFlagsMutuallyExclusive("user", "sys-prefix", "prefix")
	flags.StringVar(&options.Name, "name", spec.DefaultName, "the kernel's `name`")
	flags.StringVar(&options.ECharts, "echarts", "", "a `FILE` with echarts.min.js, to make charts interactive offline")
	flags.BoolVar(&papermill, "papermill", false, "also teach the active Python environment's papermill to write Go parameters")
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
