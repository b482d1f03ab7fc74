package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/kernel/spec"
)

func uninstallCommand() *cobra.Command {
	var where placeFlags
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the kernel from Jupyter",
		Long:  "Remove the kernel from Jupyter. Say where it is with the flags that installed it.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			place, err := where.place(cmd)
			if err != nil {
				return err
			}
			dir, err := spec.Uninstall(place)
			if errors.Is(err, spec.ErrAbsent) {
				return fmt.Errorf("%w; \"tensorrepl doctor\" shows where kernels are", err)
			}
			if err == nil {
				fmt.Println("Removed the kernel in", dir)
			}
			return err
		},
	}
	where.addTo(cmd)
	return cmd
}
