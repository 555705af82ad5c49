package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheSkillGoesWhereEachHostLooks(t *testing.T) {
	for host, folder := range map[string]string{"claude-code": ".claude", "codex": ".agents", "cursor": ".cursor", "vscode": ".copilot", "dsh": ".dsh"} {
		t.Run(host, func(t *testing.T) {
			user := newUser(t)
			path := filepath.Join(user, folder, "skills", "deskhand", "SKILL.md")
			run(t, host, Options{Command: installed.Command, Session: "shop", Display: "virtual", Home: "/strict"})
			run(t, host, installed)
			home := "/strict"
			if host == "dsh" {
				home = anyWindowsShell.here().word(filepath.Join(user, ".dsh", "deskhand"))
			}
			text := get(t, path)
			if want := "\n/opt/bin/deskhand call --session shop --home " + home + " --display virtual app_launch"; !strings.HasPrefix(text, "---\nname: deskhand\n") || !strings.Contains(text, want) {
				t.Errorf("the skill lacks %q:\n%s", want, text)
			}
			registered := false
			for name, text := range allFiles(t, user) {
				registered = registered || name != path && strings.Contains(text, "shop")
			}
			if !registered {
				t.Error("the server does not attach to the session")
			}
			run(t, host, Options{Command: installed.Command, Remove: true})
			if _, err := os.Stat(filepath.Dir(path)); err == nil {
				t.Error("the skill's folder stays")
			}
		})
	}
}

func TestASkillThatTheUserMadeTheirOwnStays(t *testing.T) {
	path := filepath.Join(newUser(t), ".claude", "skills", "deskhand", "SKILL.md")
	put(t, path, "mine")
	for _, remove := range []bool{false, true} {
		run(t, "claude-code", Options{Command: installed.Command, Remove: remove})
		if got := get(t, path); got != "mine" {
			t.Fatalf("got %q", got)
		}
	}
}
