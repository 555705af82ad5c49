package desk

import (
	"os"
	"testing"
)

// ChromiumArgs are the flags for a Chromium with a fresh profile, no first-run dialogs and
// no traffic of its own. They do not include the program's name or turn accessibility on.
func ChromiumArgs(t testing.TB) []string {
	t.Helper()
	args := []string{
		"--disable-gpu", "--disable-quic", "--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-dev-shm-usage", "--password-store=basic", "--user-data-dir=" + busyDir(t),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to run as root with it
	}
	return args
}

// busyDir is like t.TempDir, for a folder that dying programs may still be writing to.
// Its path is also short enough to hold sockets.
func busyDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "testdesk-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { Eventually(t, "removing "+dir, func() bool { return os.RemoveAll(dir) == nil }) })
	return dir
}
