package magic

import (
	"fmt"
	"os"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/internal/procgroup"
)

// shell runs a command on this process's own streams, and with no input.
func shell(c *call) error {
	cmd := shellCommand(strings.ReplaceAll(c.Argument, "\r\n", "\n"))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := procgroup.Run(c.ctx, cmd); err != nil {
		return fmt.Errorf("shell command failed: %w", err)
	}
	return nil
}
