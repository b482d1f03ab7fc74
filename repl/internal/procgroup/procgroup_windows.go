package procgroup

import (
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Group is a job object that ends its processes when its handle closes, as it does however this process ends.
type Group struct {
	job  windows.Handle
	kill sync.Once
}

// Start starts cmd as the first process of a new group.
func Start(cmd *exec.Cmd) (*Group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &Group{job: job}
	if err := g.start(cmd); err != nil {
		g.Kill()
		return nil, err
	}
	return g, nil
}

func (g *Group) start(cmd *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP // out of reach of the console's Ctrl-C
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(g.job, windows.Handle(process)) // fails if it has ended already
	})
}

// Kill ends every process in the group.
func (g *Group) Kill() { g.kill.Do(func() { _ = windows.CloseHandle(g.job) }) }

func (g *Group) interrupt() { g.Kill() }

// release leaves the handle open, for closing it would end what the command left in the background.
func (*Group) release() {}

// LeaveTerminal has nothing to do on Windows, where using the console suspends no process.
func LeaveTerminal() {}
