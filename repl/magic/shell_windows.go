package magic

import (
	"os/exec"
	"syscall"
)

// shellCommand writes the command line itself, because cmd.exe does not undo Go's quoting of arguments.
func shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
	return cmd
}
