//go:build !windows

package main

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// startLasting starts a process that outlives this one's terminal and process group. It gets none
// of the descriptors that a shell left open, or it would hold the shell's pipes and locks for good.
func startLasting(command func() *exec.Cmd) (*exec.Cmd, error) {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	child := command()
	child.SysProcAttr = detachedProcess()
	return child, child.Start()
}
