//go:build unix

package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALinkedFileKeepsItsLinkAndMode(t *testing.T) {
	home := newUser(t)
	target, link := filepath.Join(home, "dotfiles", "claude.json"), filepath.Join(home, ".claude.json")
	put(t, target, "{}")
	before, _ := os.Stat(target)
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	run(t, "claude-code", installed)
	after, _ := os.Stat(target)
	if _, err := os.Readlink(link); err != nil || after.Mode() != before.Mode() || !strings.Contains(get(t, target), installed.Command) {
		t.Errorf("link: %v; mode %v; text %s", err, after.Mode(), get(t, target))
	}
}
