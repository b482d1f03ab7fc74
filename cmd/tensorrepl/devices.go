package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/devices"
)

func devicesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "devices",
		Short: "List the devices that tensors can live on",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for _, d := range devices.List() {
				fmt.Fprintf(table, "%s\t%s\t%.1f GiB\n", d.Name(), d.Model(), float64(d.Memory())/(1<<30))
			}
			return table.Flush()
		},
	}
}
