package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/devices/selftest"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

func devicesCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "devices",
		Short: "List the devices that tensors can live on",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := listDevices(); err != nil || !check {
				return err
			}
			return checkDevices()
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "compare each device's results with the CPU's, and measure its bandwidth")
	return cmd
}

func listDevices() error {
	best, _ := devices.Find("gpu")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, d := range devices.List() {
		fmt.Fprintf(table, "%s\t%s\t%s", d.Name(), d.Model(), fault.Bytes(d.Memory()))
		if d == best {
			fmt.Fprint(table, "  (gpu)")
		}
		fmt.Fprintln(table)
	}
	if err := devices.Missing(); err != nil {
		fmt.Fprintf(table, "\n%v\n", err)
	}
	return table.Flush()
}

func checkDevices() (err error) {
	fmt.Println()
	for _, d := range devices.List() {
		fmt.Printf("checking %s: ", d.Name())
		if verdict, failure := checkDevice(d); failure != nil {
			fmt.Println("FAILED\n  " + strings.ReplaceAll(failure.Error(), "\n", "\n  "))
			err = errors.New("do not use a device that failed; a newer driver may mend it")
		} else {
			fmt.Println(verdict)
		}
	}
	return err
}

func checkDevice(d devices.Device) (verdict string, err error) {
	if err := devices.Use(d.Name()); err != nil {
		return "", err
	}
	if d != cpu.Device {
		trials, err := selftest.Short().Run(d)
		if err != nil {
			return "", err
		}
		verdict = fmt.Sprintf("agrees with the CPU in %d trials; ", trials)
	}
	bandwidth, err := selftest.Bandwidth(d)
	return fmt.Sprintf("%scopies at %.1f GB/s, read plus written", verdict, bandwidth/1e9), err
}
