package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/kernel/notebook"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/terminal"
)

// runner holds the flags of the run command.
type runner struct {
	device      deviceFlag
	output      string
	allowErrors bool
	console     *terminal.Plain
}

func runCommand() *cobra.Command {
	var r runner
	cmd := &cobra.Command{
		Use:   "run FILE.ipynb|FILE.go",
		Short: "Run a notebook or a Go program, with no Jupyter",
		Long: "Run a notebook or a Go program, with no Jupyter.\n\n" +
			"A notebook runs in its own folder and stops at its first error. Without --output, its results are printed.",
		Args:              oneFile,
		ValidArgsFunction: cobra.FixedCompletions([]cobra.Completion{"ipynb", "go"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			r.console = terminal.NewPlain(os.Stdin, os.Stdout, os.Stderr)
			return r.file(ctx, args[0])
		},
	}
	cmd.Flags().StringVarP(&r.output, "output", "o", "", "save the results in `FILE`.ipynb or FILE.html")
	cmd.Flags().BoolVar(&r.allowErrors, "allow-errors", false, "go on after a cell fails, and exit with status 0")
	r.device.addTo(cmd)
	return cmd
}

func (r *runner) file(ctx context.Context, path string) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ipynb":
		nb, err := notebook.Read(path)
		if err != nil {
			return err
		}
		return r.notebook(ctx, nb, path, filepath.Dir(path))
	case ".go":
		code, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if r.output == "" {
			return r.program(ctx, string(code), path)
		}
		nb, err := notebook.FromCode(string(code))
		if err != nil {
			return err
		}
		return r.notebook(ctx, nb, path, ".")
	}
	return fmt.Errorf("cannot run %s: its name must end in .ipynb or .go", path)
}

func (r *runner) notebook(ctx context.Context, nb *notebook.Notebook, path, folder string) (err error) {
	var to notebook.Destination
	if r.output != "" {
		if to, err = notebook.NewDestination(r.output, path); err != nil {
			return err
		}
	}
	if err := os.Chdir(folder); err != nil {
		return err
	}
	session := r.device.start()
	defer session.Close()
	options := notebook.Options{AllowErrors: r.allowErrors, Console: r.console}
	if r.output == "" {
		return nb.Run(ctx, session, options)
	}
	return nb.RunAndSave(ctx, session, options, to)
}

// program ends with the status that the code passes to os.Exit, as a compiled program does.
func (r *runner) program(ctx context.Context, code, path string) error {
	session := r.device.start()
	defer session.Close()
	failure := session.Execute(ctx, repl.Cell{Code: code, Name: path, Medium: r.console.Medium()}, r.console)
	status := 0
	switch {
	case failure == nil:
	case failure.Kind == repl.Exit:
		status, failure = failure.ExitCode, nil
	default:
		status = 1
	}
	if err := r.console.Finish(failure); err != nil || r.allowErrors {
		return err
	}
	return exitStatus(status)
}
