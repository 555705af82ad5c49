//go:build unix

package safety

import (
	"os"
	"path/filepath"
	"testing"

	"deskhand/config"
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
