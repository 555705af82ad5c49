//go:build linux

package apps

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"deskhand/platform"
)

// restoreLimit covers Firefox's start on a slow machine, and leaves the call time to show the page.
const restoreLimit = 25 * time.Second

// openLoggedIn is launch, where profiles last. Firefox asks for the page on its command line before it has
// brought its last cookies back, so it is started bare, and handed the page afterwards.
func (a *apps) openLoggedIn(ctx context.Context, app platform.App, open string) (platform.Process, error) {
	profile := a.firefoxToRestore(app, open)
	if profile == "" {
		return a.launch(ctx, app, open)
	}
	// Firefox notes each stage of its start here, in a file that it writes anew.
	stages := filepath.Join(profile, "sessionCheckpoints.json")
	before, _ := os.Stat(stages)
	browser, err := a.launch(ctx, app, "")
	if err != nil {
		return browser, err
	}
	await(ctx, restoreLimit, func() bool {
		now, _ := os.Stat(stages)
		text, _ := os.ReadFile(stages)
		written := now != nil && (before == nil || now.ModTime().After(before.ModTime()))
		return written && bytes.Contains(text, []byte("sessionstore-windows-restored")) || len(browser.Exited) > 0
	})
	if len(browser.Exited) > 0 {
		return browser, nil
	}
	messenger, err := a.launch(ctx, app, open)
	if err == nil {
		await(ctx, quitLimit, func() bool { return len(messenger.Exited) > 0 })
	}
	return browser, err
}

// firefoxToRestore gives the lasting profile of a Firefox that would start from an earlier run's state, or "".
func (a *apps) firefoxToRestore(app platform.App, open string) string {
	argv := app.Command
	if len(argv) == 0 {
		e, err := readEntry(a.entryFiles()[app.ID], nil)
		if err != nil || !a.usable(e) {
			return ""
		}
		argv, _ = e.argv(target{})
	}
	alone := slices.ContainsFunc(argv, func(arg string) bool {
		return slices.Contains([]string{"-no-remote", "--no-remote", "-new-instance", "--new-instance"}, arg)
	})
	if _, err := parseTarget(open, nil); err != nil || len(argv) == 0 || alone || namesProfile(argv) {
		return ""
	}
	program := argv[programAt(argv)]
	profile := a.lasting.path(program)
	if _, err := os.Stat(filepath.Join(profile, "sessionCheckpoints.json")); err != nil || a.env.familyOf(program) != firefox || inUse(profile) {
		return ""
	}
	return profile
}
