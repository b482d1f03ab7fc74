package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/kernel/spec"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
	"github.com/tensorrepl/tensorrepl/repl/symbols/extend"
)

func buildCommand() *cobra.Command {
	options := extend.Options{Version: version(), Progress: os.Stderr}
	cmd := &cobra.Command{
		Use:   "build --with PACKAGE[@VERSION|=DIR]...",
		Short: "Make a tensorrepl with more packages compiled in",
		Long: "Make a tensorrepl with more packages compiled in, for cells to import. This needs Go.\n\n" +
			"The new program is named after the packages, and installs as a kernel of its own.",
		Example: "  tensorrepl build --with gonum.org/v1/gonum/optimize\n  tensorrepl build --with example.com/myops=./myops",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 || len(options.With) == 0 {
				return fmt.Errorf("name each package after a --with\nusage: %s", cmd.UseLine())
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			built, err := extend.Build(ctx, options)
			if err != nil && ctx.Err() != nil {
				return errors.New("the build was interrupted")
			} else if err != nil {
				return err
			}
			if len(built.Generic) > 0 {
				fmt.Printf("These are generic, so cells cannot call them or their methods: %s\n"+
					"Export an instance instead, as in: var SumFloats = Sum[float64]\n", strings.Join(built.Generic, ", "))
			}
			program := symbols.ShellWord(built.Path)
			fmt.Printf("Built %s\nRun it for a prompt, or add the kernel %s to Jupyter with: %s install\n", built.Path, built.Name, program)
			return nil
		},
	}
	cmd.Flags().StringArrayVar(&options.With, "with", nil, "a `PACKAGE` to compile in: at a @VERSION, or from the folder =DIR; repeat it for more")
	cmd.Flags().StringVarP(&options.Output, "output", "o", "", "write the program to this `FILE` or folder")
	return cmd
}

// kernelName is the name under which this binary installs, unless another is chosen.
func kernelName() string { return cmp.Or(symbols.Extended().Name, spec.DefaultName) }
