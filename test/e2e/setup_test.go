//go:build linux

package e2e

import (
	"os"
	"os/exec"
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

func TestSetupOffersTheInstalledHosts(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	user := t.TempDir()
	a := &agent{t: t, env: []string{"HOME=" + user}}
	a.ownerSays(a.command("setup"), false).has("no agent host was found", "claude-code", `"command": `+js(binary))
	a.ownerSays(a.command("setup", "--display", "virtual"), false).has(`"args": ["serve","--display","virtual"`)
	for _, folder := range []string{".codex", ".cursor"} {
		check(t, os.Mkdir(filepath.Join(user, folder), 0o700))
	}
	filesIn := func(folder string) int { return len(must(os.ReadDir(filepath.Join(user, folder)))) }
	a.ownerSays(a.command("setup"), true).has("Found codex, cursor.", " setup codex\n", " setup cursor\n")
	a.ownerSays(a.command("setup", "--display", "virtual", "--session", "work"), true).has(" setup codex --display virtual --session work\n")
	a.ownerSays(a.command("setup", "--display", "nope"), false).has("give auto, virtual")
	a.ownerSays(a.command("setup", "--print"), true).has("config.toml", "mcp.json")
	if filesIn(".codex")+filesIn(".cursor") > 0 {
		t.Fatal("a host was set up unasked")
	}
	atTerminal := exec.Command("script", "-qec", binary+" setup", "/dev/null")
	atTerminal.Env, atTerminal.Stdin = a.env, strings.NewReader("n\ny\n")
	a.ownerSays(atTerminal, true).has("Restart Cursor")
	if filesIn(".codex") > 0 || filesIn(".cursor") == 0 {
		t.Errorf("after no to codex and yes to cursor, they have %d and %d files", filesIn(".codex"), filesIn(".cursor"))
	}
}

func TestAFirstRunSaysWhatToDoNext(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	a := &agent{t: t, env: []string{"HOME=" + t.TempDir(), "PATH=" + t.TempDir()}}
	a.ownerSays(a.command("version"), true).has(a.owner("--version"))
	a.ownerSays(a.command("session", "list", "--bogus"), false).has("unknown flag: --bogus", "deskhand session list --help")
	atTerminal := exec.Command("script", "-qec", binary+" serve", "/dev/null")
	atTerminal.Env = a.env
	a.ownerSays(atTerminal, true).has("waiting for an MCP host")
}

func TestDoctorGivesOneCommandForAllThatIsMissing(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	a := &agent{t: t, env: []string{"HOME=" + t.TempDir(), "PATH=" + t.TempDir()}}
	a.ownerSays(a.command("doctor"), false).has("apt-get install xvfb dbus openbox tesseract-ocr ")
}
