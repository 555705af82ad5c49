package main

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// startLasting starts a process that outlives this one's console, and its job too where the job allows that.
func startLasting(command func() *exec.Cmd) (child *exec.Cmd, err error) {
	for _, flag := range []uint32{windows.CREATE_BREAKAWAY_FROM_JOB, 0} {
		child = command()
		child.SysProcAttr = detachedProcess()
		child.SysProcAttr.CreationFlags |= flag
		if err = child.Start(); err == nil {
			break
		}
	}
	return child, err
}
