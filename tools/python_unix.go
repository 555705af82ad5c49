//go:build unix

package tools

import (
	"os/exec"
	"syscall"
)

const pythonProgram = "python3"

// startInGroup starts cmd in a process group that end kills. The group's leader is a shell
// that waits on a pipe from us, so the group also ends if deskhand itself is killed.
func startInGroup(cmd *exec.Cmd) (end func(), err error) {
	leader := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	kill := func() error { return syscall.Kill(-leader.Process.Pid, syscall.SIGKILL) }
	end = func() {
		_ = kill()
		_ = leader.Wait()
	}
	cmd.SysProcAttr, cmd.Cancel = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}, kill
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	return end, nil
}
