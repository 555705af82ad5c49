package safety

import (
	"os"
	"path/filepath"
	"testing"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

func TestServersInFormerHomesAreStoppedAndGuarded(t *testing.T) {
	user := t.TempDir()
	plain := config.HomeAt(filepath.Join(user, "Local", "deskhand"))
	packaged := config.HomeAt(filepath.Join(user, "Local", "Packages", "Claude_1", "LocalCache", "Local", "deskhand"))
	must(t, os.MkdirAll(packaged.StateDir, 0o700))
	home, err := config.WindowsHome(user, filepath.Join(user, "Local"), plain)
	must(t, err)
	open := func(home config.Home) *Guard {
		g := New(home, config.Defaults, Options{})
		t.Cleanup(func() { _ = g.Close() })
		return g
	}
	ctx, g, earlier := t.Context(), open(home), open(packaged)
	expect := func(after string, want bool) {
		t.Helper()
		if refusal.Is(g.Stopped(ctx), refusal.Stopped) != want || refusal.Is(earlier.Stopped(ctx), refusal.Stopped) != want {
			t.Errorf("after %s: %v, and in the former home: %v", after, g.Stopped(ctx), earlier.Stopped(ctx))
		}
	}
	must(t, g.Stop(ctx))
	expect("stop", true)
	must(t, g.Resume(ctx))
	expect("resume", false)
	must(t, open(plain).Stop(ctx))
	if g.Stopped(ctx) == nil {
		t.Error("an earlier version's stop is not heeded")
	}
	must(t, g.Resume(ctx))
	expect("the second resume", false)

	for _, path := range []string{home.SettingsFile, filepath.Join(home.StateDir, "moved"), plain.SettingsFile, packaged.SettingsFile, stopFile(packaged)} {
		checkCall(t, g, user, "Write", "file_path", path, true)
	}
}
