//go:build unix

package safety

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

func TestAServerFollowsAStateFolderThatWasRemoved(t *testing.T) {
	w := newWorld(t, "{}")
	server := w.guard()
	must(t, server.Authorize(t.Context(), clickOn("button", "Save")))
	must(t, os.RemoveAll(w.home.StateDir))
	must(t, w.guard().Decide(t.Context(), hold(t, server, clickOn("button", "Pay")).ID, true, "test"))
	must(t, server.Authorize(t.Context(), clickOn("button", "Pay")))
}

func TestOwnFilesAreKnownThroughLinks(t *testing.T) {
	g, user := hostGuard(t)
	work := filepath.Join(user, "work")
	must(t, config.WriteFile(filepath.Join(user, "dotfiles", "d.yaml"), []byte("{}"), 0o600))
	must(t, os.MkdirAll(g.home.StateDir, 0o700))
	must(t, os.Symlink("../dotfiles/d.yaml", g.home.SettingsFile))
	must(t, os.Symlink(g.home.StateDir, filepath.Join(work, "folder")))
	must(t, os.Symlink("../dh/state/stopped", filepath.Join(work, "dangling")))
	must(t, os.Link(filepath.Join(user, "dotfiles", "d.yaml"), filepath.Join(work, "hard")))
	for path, want := range map[string]bool{
		"~/dotfiles/d.yaml": true, "folder/safety.db": true, "folder/../config.yaml": true, "dangling": true, "hard": true,
		"~/dotfiles/other.yaml": false, "folder/../notes": false,
	} {
		checkCall(t, g, work, "Write", "file_path", path, want)
	}
}

func TestAReadOnlyStateRefusesUntilItIsMended(t *testing.T) {
	if os.Geteuid() == 0 { // modes do not bind root
		must(t, syscall.Seteuid(65534))
		defer func() { must(t, syscall.Seteuid(0)) }()
	}
	dir, err := os.MkdirTemp("/tmp", "deskhand-state")
	must(t, err)
	defer os.RemoveAll(dir)
	g, ctx, a := New(config.HomeAt(dir), config.Defaults, Options{}), t.Context(), clickOn("button", "Save")
	defer g.Close()
	must(t, g.Authorize(ctx, a))
	must(t, g.Close())

	chmod := func(folder, file os.FileMode) {
		must(t, os.Chmod(g.home.StateDir, folder))
		must(t, os.Chmod(filepath.Join(g.home.StateDir, "safety.db"), file))
	}
	chmod(0o500, 0o400)
	wantCode(t, g.Authorize(ctx, a), refusal.Unavailable)
	if err := g.Stop(ctx); err == nil || !strings.Contains(err.Error(), "NOT stopped") {
		t.Errorf("Stop gave %v", err)
	}
	chmod(0o700, 0o600)
	must(t, g.Authorize(ctx, a))
}
