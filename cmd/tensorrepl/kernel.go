package main

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/kernel"
)

func kernelCommand() *cobra.Command {
	var device deviceFlag
	cmd := &cobra.Command{
		Use:   "kernel CONNECTION_FILE",
		Short: "Serve as a Jupyter kernel (Jupyter runs this)",
		// "jupyter run" and "jupyter console" pass their own arguments on to the kernel.
		Args:               cobra.MinimumNArgs(1),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			runtime.GOMAXPROCS(1) // this process only passes messages on, and waking threads costs more than that
			connection, err := kernel.ReadConnection(args[0])
			if err != nil {
				return err
			}
			k, err := kernel.Listen(connection, version(), os.Stderr)
			if err != nil {
				return err
			}
			session := device.start()
			defer session.Close()
			defer k.Close()

			interrupts := make(chan os.Signal, 1)
			signal.Notify(interrupts, os.Interrupt)
			go func() {
				for range interrupts {
					k.Interrupt()
				}
			}()
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			ctx, cancel := kernel.WithParent(ctx)
			defer cancel()
			k.Serve(ctx, session)
			return nil
		},
	}
	device.addTo(cmd)
	return cmd
}
