//go:build unix

package procgroup

import (
	"cmp"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Group is a process group with a guard: a shell inside the group that kills it when its input ends.
// Only this process holds that input, and the system closes it however this process ends.
type Group struct {
	id    int
	guard *exec.Cmd // nil where there is no shell
	kill  sync.Once
}

// Start starts cmd in a new group. The guard comes first, so that cmd never runs without it.
func Start(cmd *exec.Cmd) (*Group, error) {
	g := &Group{guard: startGuard(0)}
	if g.guard != nil {
		g.id = g.guard.Process.Pid
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if err := cmd.Start(); err != nil {
		g.reapGuard()
		return nil, err
	}
	g.id = cmp.Or(g.id, cmd.Process.Pid)
	return g, nil
}

// startGuard starts a guard in a group, or for 0 in a new one.
func startGuard(group int) *exec.Cmd {
	guard := exec.Command("/bin/sh", "-c", `trap "" HUP INT TERM; read _; kill -s KILL 0`)
	guard.Dir = "/"
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	if _, err := guard.StdinPipe(); err != nil || guard.Start() != nil {
		return nil
	}
	return guard
}

// Kill ends every process in the group.
func (g *Group) Kill() {
	g.kill.Do(func() {
		_ = syscall.Kill(-g.id, syscall.SIGKILL) // fails only if they have all gone
		g.reapGuard()
	})
}

func (g *Group) interrupt() { _ = syscall.Kill(-g.id, syscall.SIGINT) }

// release drops the guard unless the group has other members, which shows only once the guard has left it.
func (g *Group) release() {
	g.reapGuard()
	if syscall.Kill(-g.id, 0) != nil {
		return
	}
	if guard := startGuard(g.id); guard != nil {
		go guard.Wait() //nolint:errcheck // waiting is what keeps the guard's input open
	}
}

func (g *Group) reapGuard() {
	if g.guard != nil {
		_ = g.guard.Process.Kill()
		_ = g.guard.Wait()
	}
}

// LeaveTerminal gives up this process's terminal. A command that asks there for a password then fails at once;
// as a background group it would be suspended without a word.
func LeaveTerminal() {
	if tty, err := unix.Open("/dev/tty", os.O_RDWR, 0); err == nil {
		_ = unix.IoctlSetInt(tty, unix.TIOCNOTTY, 0)
		_ = unix.Close(tty)
	}
}
