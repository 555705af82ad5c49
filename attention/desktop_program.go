//go:build windows || darwin

package attention

import (
	"bytes"
	"fmt"
	"os/exec"
)

// runNotifier runs a program whose last step shows the alert.
func runNotifier(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w: %.200s", cmd.Path, err, bytes.TrimSpace(output))
	// One that was killed for being slow says nothing, and may have got that far.
	if cmd.Process == nil || len(output) > 0 {
		return notSent(err)
	}
	return err
}
