//go:build linux

package virtual

import (
	_ "embed"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
)

//go:embed keeper.sh
var keeperScript string

// marker is the variable by which the keeper knows a desktop's processes. Unlike a process
// group or a parent, it stays with a program that detaches itself or that the bus starts.
func marker(dir string) string { return FolderVariable + "=" + dir }

// keeper is a small process that clears a desktop away when its standard input closes.
// The kernel closes it however we end, so Close and SIGKILL take the same road.
type keeper struct {
	dir   string
	files []string
	cmd   *exec.Cmd
	input io.WriteCloser
}

func keeperCommand(dir string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", keeperScript, "deskhand-keeper", marker(dir), dir)
	cmd.Env = []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin"}
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // hosts kill a server's whole process group
	return cmd
}

func startKeeper(dir string) (*keeper, error) {
	cmd := keeperCommand(dir)
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the virtual desktop's keeper: %w", err)
	}
	return &keeper{dir: dir, cmd: cmd, input: input}, nil
}

// removeLater adds files outside the desktop's folder, to be removed in this order.
func (k *keeper) removeLater(files ...string) error {
	k.files = append(k.files, files...)
	_, err := io.WriteString(k.input, strings.Join(files, "\n")+"\n")
	return err
}

// sweep returns once the desktop's processes and files are gone.
func (k *keeper) sweep() error {
	_ = k.input.Close() // a pipe has nothing to flush
	if k.cmd.Wait() == nil {
		return nil
	}
	// Somebody killed the keeper: let another do its work.
	again := keeperCommand(k.dir)
	again.Stdin = strings.NewReader(strings.Join(k.files, "\n") + "\n")
	if output, err := again.CombinedOutput(); err != nil {
		return fmt.Errorf("clearing away the virtual desktop in %s: %w: %s", k.dir, err, output)
	}
	return nil
}
