// Command tensorrepl is a Go REPL and Jupyter kernel for ragged tensors.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
	"github.com/tensorrepl/tensorrepl/repl/terminal"
	"github.com/tensorrepl/tensorrepl/repl/worker"
)

// exitStatus ends the program quietly, the user having been told why.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	worker.LimitMemory()
	if len(os.Args) == 2 && os.Args[1] == worker.Argument {
		worker.Serve()
	}
	err := rootCommand().Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tensorrepl:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	var device deviceFlag
	root := &cobra.Command{
		Use:   "tensorrepl",
		Short: "A Go REPL and Jupyter kernel for ragged tensors",
		Long:  "A Go REPL and Jupyter kernel for ragged tensors.\n\nWith no command it gives a prompt, or runs the cells that are piped to it.",
		Args:  noArguments,
		RunE: func(*cobra.Command, []string) error {
			session := device.start()
			defer session.Close()
			err := terminal.Run(session, os.Stdin, os.Stdout, os.Stderr)
			if errors.Is(err, terminal.ErrFailed) {
				return exitStatus(1)
			}
			return err
		},
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,

		SuggestionsMinimumDistance: 2,
	}
	device.addTo(root)
	root.AddCommand(runCommand(), tutorialCommand(), installCommand(), uninstallCommand(), doctorCommand(),
		kernelCommand(), devicesCommand(), showCommand(), diffCommand(), buildCommand())
	cobra.MousetrapHelpText = "" // on Windows, a double click opens the prompt
	return root
}

// noArguments refuses a word that is no command, and says what it may have meant.
func noArguments(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	meant := "--help"
	if extension := filepath.Ext(args[0]); extension == ".go" || extension == ".ipynb" {
		meant = "run " + args[0]
	} else if extension != "" {
		meant = "show " + args[0]
	} else if similar := root.SuggestionsFor(args[0]); len(similar) > 0 {
		meant = similar[0]
	}
	return fmt.Errorf("unknown command %q; try: tensorrepl %s", args[0], meant)
}

// deviceFlag is the name of a device that is present, or empty for the default.
type deviceFlag string

func (d *deviceFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(d, "device", "where new tensors are made (see \"tensorrepl devices\")")
	_ = cmd.RegisterFlagCompletionFunc("device", completeDevice) // fails only for a flag that is not there
}

func completeDevice(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, d := range devices.List() {
		names = append(names, cobra.CompletionWithDesc(d.Name(), d.Model()))
	}
	if best, err := devices.Find("gpu"); err == nil {
		names = append(names, cobra.CompletionWithDesc("gpu", best.Model()))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (d *deviceFlag) Set(name string) error {
	*d = deviceFlag(name)
	_, err := devices.Find(name)
	return err
}

func (d *deviceFlag) String() string { return string(*d) }
func (*deviceFlag) Type() string     { return "name" }

func (d *deviceFlag) start() repl.Session { return worker.Start(worker.Options{Device: d.String()}) }

// oneFile accepts a single argument, and otherwise shows how the command is used.
func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one file, got %d\nusage: %s", cmd.Name(), len(args), cmd.UseLine())
	}
	return nil
}

func version() string {
	var stamped string
	if info, ok := debug.ReadBuildInfo(); ok {
		stamped = info.Main.Version
	}
	return cmp.Or(symbols.Extended().Version, stamped, "(devel)")
}
