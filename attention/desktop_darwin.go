package attention

import (
	"context"
	"os/exec"
)

// The notification APIs of macOS need an app bundle, which a bare binary lacks.
const osascript = "/usr/bin/osascript"

func (desktop) Reachable() bool { return true }

func (desktop) check(context.Context) error {
	_, err := exec.LookPath(osascript)
	return err
}

// Send passes the text as arguments of a fixed script, so that it is never read as AppleScript.
func (d desktop) Send(ctx context.Context, alert Alert) (string, error) {
	return "", runNotifier(exec.CommandContext(ctx, osascript,
		"-e", "on run argv",
		"-e", "display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)",
		"-e", "end run",
		// The first argument is fixed, and ends the options.
		"deskhand", alert.Title, d.body(alert)))
}
