//go:build !windows

package vault

import (
	"context"
	"os/exec"
	"syscall"
)

// shell gives the command a session of its own, so that it cannot prompt on the agent's terminal, and all of it can be ended.
func shell(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
