package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

func showCommand() *cobra.Command {
	var flags fileFlags
	cmd := &cobra.Command{
		Use:   "show FILE",
		Short: "Print the structure and the first and last values of a file",
		Args:  oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			x, list, err := flags.load(cmd, args[0])
			if err != nil {
				return err
			}
			var medium display.Medium
			if fd := int(os.Stdout.Fd()); term.IsTerminal(fd) {
				medium.Width, medium.Height, _ = term.GetSize(fd)
				medium.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
			}
			shown, ok := visual.Render(x, medium)
			if !ok {
				shown, _ = visual.Render(list, medium)
			}
			_, err = fmt.Println(shown.Data[display.MIMETypeText])
			return err
		},
	}
	flags.addTo(cmd)
	return cmd
}
