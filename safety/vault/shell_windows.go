package vault

import (
	"context"
	"os/exec"
	"syscall"
)

// shell passes the line on as it stands, since cmd does not read the quoting that Go gives arguments.
func shell(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`, HideWindow: true}
	return command
}
