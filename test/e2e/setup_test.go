//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

func TestSetupSaysWhatItDoes(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	user := t.TempDir()
	a := &agent{t: t, env: []string{"HOME=" + user}}
	setup := func(flags ...string) reply {
		said := a.owner(append([]string{"setup", "dsh"}, flags...)...)
		return reply{t: t, call: "setup dsh " + strings.Join(flags, " "), Text: strings.ReplaceAll(said, user, "~")}
	}
	setup("--print").has("# ~/.dsh/node_modules/dsh-deskhand holds", "# ~/.dsh/cordis.patch.yml\n- insert:", "display: virtual")
	setup("--print", "--remove").has("not set up")
	if files := must(os.ReadDir(user)); len(files) > 0 {
		t.Fatalf("--print wrote %v", files)
	}
	setup().has("wrote ~/.dsh/node_modules/dsh-deskhand\nwrote ~/.dsh/skills/deskhand/SKILL.md\nwrote ~/.dsh/cordis.patch.yml\nRestart dsh")
	setup().has("set up already")
	setup("--print", "--remove").has("would take deskhand out of ~/.dsh/cordis.patch.yml\nwould delete ~/.dsh/node_modules/dsh-deskhand\n")
	setup("--remove").has("backup: cordis.patch.yml.deskhand-backup", "deleted ~/.dsh/node_modules/dsh-deskhand\n")

	check(t, os.WriteFile(filepath.Join(user, ".dsh", "cordis.patch.yml"), []byte("- a\n- [\n"), 0o600))
	setup("--print").has("- insert:")
	if said, err := a.command("setup", "dsh", "--print", "--remove").CombinedOutput(); err == nil || !strings.Contains(string(said), "line 2") {
		t.Errorf("with a broken file, got %v: %s", err, said)
	}
}
