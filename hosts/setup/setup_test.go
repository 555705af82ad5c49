package setup

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/safety"
)

var installed = Options{Command: "/opt/bin/deskhand"}

// newUser gives a test a home of its own, with no variable that points out of it.
func newUser(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "DSH_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, "")
	}
	return home
}

func try(host string, o Options) error {
	plan, err := New(host, o)
	if err != nil {
		return err
	}
	return plan.Apply()
}

func run(t *testing.T, host string, o Options) {
	t.Helper()
	if err := try(host, o); err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func get(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func allFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = get(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryHostIsSetUpOnceAndRemovedWhole(t *testing.T) {
	for _, host := range Names() {
		t.Run(host, func(t *testing.T) {
			home := newUser(t)
			run(t, host, Options{Command: installed.Command, Remove: true})
			if files := allFiles(t, home); len(files) > 0 {
				t.Fatalf("removing nothing wrote %v", files)
			}
			run(t, host, installed)
			first := allFiles(t, home)
			run(t, host, installed)
			if len(first) == 0 || !maps.Equal(first, allFiles(t, home)) {
				t.Fatalf("the first run wrote %d files, and the second must change none", len(first))
			}

			run(t, host, Options{Command: "/moved/deskhand"})
			for path, text := range first {
				if want := strings.ReplaceAll(text, "/opt/bin/", "/moved/"); get(t, path) != want {
					t.Errorf("after a move, %s is\n%s\nwant\n%s", path, get(t, path), want)
				}
			}

			run(t, host, Options{Command: installed.Command, Remove: true})
			for path, text := range allFiles(t, home) {
				if !strings.HasSuffix(path, BackupSuffix) && strings.Contains(text, "deskhand") {
					t.Errorf("%s still has\n%s", path, text)
				}
			}
		})
	}
}

func TestALaterRunKeepsTheDisplayAndTheHome(t *testing.T) {
	for _, host := range Names() {
		t.Run(host, func(t *testing.T) {
			home := newUser(t)
			run(t, host, Options{Command: installed.Command, Display: ":77", Home: "/strict"})
			first := allFiles(t, home)
			run(t, host, installed)
			if later := allFiles(t, home); !maps.Equal(first, later) {
				t.Fatalf("a plain run gave %v", later)
			}
			run(t, host, Options{Command: installed.Command, Display: ":88"})
			for path, text := range first {
				if want := strings.ReplaceAll(text, ":77", ":88"); get(t, path) != want {
					t.Errorf("with another display, %s is\n%s\nwant\n%s", path, get(t, path), want)
				}
			}
		})
	}
}

func TestArgumentsThatTheUserAddedStay(t *testing.T) {
	path := filepath.Join(newUser(t), "mcp.json")
	put(t, path, "\ufeff"+`{"n": 1, "servers": {"db": {"args": 1}, "deskhand": {"args": ["serve", "--size", "800x600", "--display=virtual"]}}} // mine`)
	if got := strings.Join(installed.keeping(jsonArgs(path, "servers")).ServeArgs(), " "); got != "serve --display virtual --size 800x600" {
		t.Errorf("got %s", got)
	}
}

func TestHooksThatAreSwitchedOffAreReported(t *testing.T) {
	home := newUser(t)
	folder, err := os.UserConfigDir()
	if err != nil {
		t.Fatal(err)
	}
	vsCode := filepath.Join(folder, "Code", "User", "settings.json")
	for _, c := range []struct {
		host, path, text string
		off              bool
	}{
		{"claude-code", filepath.Join(home, ".claude", "settings.json"), `{"disableAllHooks": true}`, true},
		{"vscode", vsCode, `{"chat.useHooks": false} // mine`, true},
		{"vscode", vsCode, `{"chat.hookFilesLocations": {"~/.copilot/hooks": false}}`, true},
		{"vscode", vsCode, `{"chat.hookFilesLocations": {".github/hooks": false}}`, false},
	} {
		put(t, c.path, c.text)
		if plan, err := New(c.host, installed); err != nil || strings.Contains(strings.Join(plan.Advice, ""), "not guarded") != c.off {
			t.Errorf("%s: got %q, %v", c.text, plan.Advice, err)
		}
	}
}

func TestADisabledPluginIsReported(t *testing.T) {
	path := filepath.Join(newUser(t), ".dsh", "cordis.patch.yml")
	run(t, "dsh", installed)
	for _, disabled := range []string{"true", "false"} {
		put(t, path, get(t, path)+"- { id: deskhand, disabled: "+disabled+" }\n")
		if plan, err := New("dsh", installed); err != nil || strings.Contains(strings.Join(plan.Advice, ""), "no guards") != (disabled == "true") {
			t.Errorf("disabled: %s: got %q, %v", disabled, plan.Advice, err)
		}
	}
}

// usersFiles are files as people keep them. Set-up and removal together must give each back unchanged.
var usersFiles = []struct{ name, host, path, text string }{
	{"JSON with comments", "cursor", ".cursor/mcp.json",
		"// mine\n{\n\t\"mcpServers\": {\n\t\t/* db */\n\t\t\"db\": { \"command\": \"db\" } // keep\n\t},\n\t\"big\": 12345678901234567890\n}\n"},
	{"trailing commas", "cursor", ".cursor/mcp.json", "{\n    \"mcpServers\": {\n        \"db\": {},\n    },\n}\n// last\n"},
	{"other hooks", "claude-code", ".claude/settings.json",
		"{\n  \"hooks\": {\n    \"PreToolUse\": [\n      {\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\", \"command\": \"lint <a >b\"}]}\n    ]\n  },\n  \"model\": \"opus\"\n}\n"},
	{"an empty list of hooks", "claude-code", ".claude/settings.json", "{\n  \"hooks\": {\n    \"Stop\": [],\n    \"Setup\": []\n  }\n}\n"},
	{"lists on one line", "claude-code", ".claude/settings.json", `{"hooks": { "Stop": [], "PreToolUse":[{"hooks":[{"command":"mine"}]}] }}` + "\n"},
	{"no hooks yet", "codex", ".codex/hooks.json", "{\n  \"hooks\": {}\n}\n"},
	{"no servers yet", "cursor", ".cursor/mcp.json", "{\n  \"mcpServers\": {}\n}\n"},
	{"TOML", "codex", ".codex/config.toml",
		"# mine\nmodel = \"o\" # why\nnote = \"\"\"\n[mcp_servers.deskhand]\n\"\"\"\n\n[mcp_servers.db]\ncommand = \"db\"\n# last\n"},
	{"YAML", "dsh", ".dsh/cordis.patch.yml",
		"# mine\n\n- id: tools   # why\n  config:\n      mode: !!js process.env.MODE\n\n- insert:\n  - { id: x, name: x, disabled: !!js a.b, config: [1] }\n# last\n"},
	{"indented YAML", "dsh", ".dsh/cordis.patch.yml", "---\n  -\n    id: tools\n"},
	{"dsh's empty list", "dsh", ".dsh/cordis.patch.yml", "# mine\n[]\n"},
}

func TestTheRestOfAFileIsKept(t *testing.T) {
	saves := map[string]func(string) string{
		"plain":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	}
	for _, file := range usersFiles {
		for how, save := range saves {
			t.Run(file.name+"/"+how, func(t *testing.T) {
				path, text := filepath.Join(newUser(t), file.path), save(file.text)
				put(t, path, text)
				run(t, file.host, installed)
				got := get(t, path)
				if !strings.Contains(got, installed.Command) || save(strings.ReplaceAll(strings.TrimPrefix(got, "\ufeff"), "\r", "")) != got {
					t.Errorf("set-up gave %q", got)
				}
				if backup := get(t, path+BackupSuffix); backup != text {
					t.Errorf("the backup is %q", backup)
				}
				run(t, file.host, Options{Command: "/moved/deskhand"}) // which replaces the backup
				run(t, file.host, Options{Command: installed.Command, Remove: true})
				if _, err := os.Stat(path + keptSuffix); err == nil {
					t.Error("the note was left behind")
				}
				if after := get(t, path); after != text {
					t.Errorf("set-up gave\n%s\nand removal\n%s\nwant\n%s", got, after, text)
				}
			})
		}
	}
}

func TestEdits(t *testing.T) {
	const rows = `- insert:
    - id: deskhand
      name: dsh-deskhand
      config:
        command: /opt/bin/deskhand
        display: virtual
        webDisplay: auto
    - id: deskhand-notice
      name: dsh-deskhand/notice
      config:
        text: '` + safety.PluginDisabledNotice + "'\n"
	const off = "- { id: deskhand, disabled: true }\n"
	oldRows := strings.ReplaceAll(rows, "/opt/bin", "/old")
	vars := "env_vars = ['MINE', '" + strings.Join(codexVariables, "', '") + "']\n"
	for _, c := range []struct {
		name         string
		edit         editor
		remove       bool
		before, want string
	}{
		{"only comments", dshPatch(installed), false, "# mine", "# mine\n" + rows},
		{"never only comments", dshPatch(installed), true, "# mine\n" + rows + off, "# mine\n[]\n"},
		{"stays before the patch that disables it", dshPatch(installed), false, oldRows + off, rows + off},
		{"mounted twice", dshPatch(installed), false, rows + rows, rows},
		{"list in brackets", dshPatch(installed), false, "# mine\n[{id: a}]", "# mine\n- {id: a}\n" + rows},
		{"a chosen display", dshPatch(Options{Command: installed.Command, Display: "virtual"}), false, rows, strings.Replace(rows, "auto", "virtual", 1)},
		{"Codex keeps the user's keys", codexServer(installed), false,
			"[mcp_servers.\"deskhand\"] # ours\nargs = [\n 'x',\n]\nenv_vars = ['MINE']\nenabled = true\n[mcp_servers.deskhand.env]\nA = '1'",
			"[mcp_servers.\"deskhand\"] # ours\ncommand = '/opt/bin/deskhand'\nargs = ['serve']\n" + vars + "enabled = true\n[mcp_servers.deskhand.env]\nA = '1'"},
		{"Codex loses sub-tables too", codexServer(installed), true,
			"a = 1\n\n[mcp_servers.deskhand]\ncommand = 'x'\n\n[mcp_servers.deskhand.env]\nA = '1'\n\n# next\n[b]\n", "a = 1\n\n# next\n[b]\n"},
		{"JSON keeps the user's keys", jsonServer("servers", false, Options{Command: "new", Display: ":7", Home: "h"}), false,
			`{"servers":{"deskhand":{"command":"old","args":["serve","--display",":7","--home","h"],"env":{"A":"1"}}}}`,
			`{"servers":{"deskhand":{"command":"new","args":["serve","--display",":7","--home","h"],"env":{"A":"1"}}}}`},
		{"a hook that shares its group", hookFile{}.editor(installed), true,
			`{"hooks":{"Stop":[{"hooks":[{"command":"deskhand hook"},{"command":"deskhand inbox"}]}]}}`,
			`{"hooks":{"Stop":[{"hooks":[{"command":"deskhand inbox"}]}]}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, err := c.edit(c.before, c.remove); err != nil || got != c.want {
				t.Errorf("got %v\n%s\nwant\n%s", err, got, c.want)
			}
		})
	}
}

func TestAFileThatCannotBeEditedChangesNothing(t *testing.T) {
	const byHand = "- insert:\n  - {id: cu, name: '@deepseek-ai/dsh-mcp-client', config: {serverName: deskhand}}\n"
	for _, c := range []struct{ host, path, text, want string }{
		{"claude-code", ".claude/settings.json", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"claude-code", ".claude/settings.json", `{"hooks": []}`, `"hooks" must have the form`},
		{"cursor", ".cursor/mcp.json", "[]", "one JSON object"},
		{"codex", ".codex/config.toml", "a = 1\nb = \n", "line 2"},
		{"codex", ".codex/config.toml", "mcp_servers = { db = { command = 'db' } }\n", "[mcp_servers.NAME]"},
		{"dsh", ".dsh/cordis.patch.yml", "id: x\n", "list of patches"},
		{"dsh", ".dsh/cordis.patch.yml", "- id: x\n---\n- id: y\n", "one plain YAML list"},
		{"dsh", ".dsh/cordis.patch.yml", byHand, "two mounts"},
		{"dsh", ".dsh/profiles/web/cordis.patch.yml", "- insert: [{id: mine, name: dsh-deskhand}]\n", "two mounts"},
		{"claude", ".keep", "", "name one of dsh, claude-code"},
	} {
		t.Run(c.want, func(t *testing.T) {
			home := newUser(t)
			put(t, filepath.Join(home, c.path), c.text)
			before := allFiles(t, home)
			if err := try(c.host, installed); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
			if !maps.Equal(before, allFiles(t, home)) {
				t.Error("files changed")
			}
		})
	}
}

func TestVariablesMoveTheHostsFiles(t *testing.T) {
	home := newUser(t)
	t.Setenv("DSH_HOME", "~/sandbox")
	t.Setenv("CODEX_HOME", filepath.Join(home, "cx"))
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, "cc"))
	packaged := "Packages/Claude_1/LocalCache/Roaming/Claude/claude_desktop_config.json"
	put(t, filepath.Join(home, packaged), "")
	for host, path := range map[string]string{
		"dsh": "sandbox/cordis.patch.yml", "codex": "cx/hooks.json", "claude-code": "cc/.claude.json", "claude-desktop": packaged,
	} {
		run(t, host, installed)
		if !strings.Contains(get(t, filepath.Join(home, path)), installed.Command) {
			t.Errorf("%s lacks deskhand", path)
		}
	}
}

func TestAHookStartsInItsHostsShell(t *testing.T) {
	for _, c := range []struct {
		shell      shell
		path, want string
	}{
		{posix, "/my apps/it's", `'/my apps/it'\''s'`},
		{powerShell, "C:/bin/deskhand.exe", "C:/bin/deskhand.exe"},
		{powerShell, "C:/Program Files/$it's’/deskhand.exe", `& 'C:/Program Files/$it''s’’/deskhand.exe'`},
		{anyWindowsShell, "C:/Program Files/deskhand.exe", `C:/"Program Files/deskhand.exe"`},
	} {
		got := c.shell.program(c.path)
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
		// A later set-up has to know the hook for its own.
		file := fmt.Sprintf(`{"hooks":{"Stop":[{"command":%q}]}}`, got+" hook")
		if left, err := (hookFile{}).editor(installed)(file, true); c.shell != posix && (err != nil || left != "{}") {
			t.Errorf("removal left %s, %v", left, err)
		}
	}
}

// FuzzJSON checks that whatever set-up accepts, it can read again and has nothing more to do to.
func FuzzJSON(f *testing.F) {
	for _, file := range usersFiles {
		f.Add(file.text)
	}
	change := hookFile{events: []string{"PreToolUse", "Stop"}, grouped: true}.editor(installed)
	f.Fuzz(func(t *testing.T, text string) {
		once, err := change(text, false)
		if err != nil {
			return
		}
		if twice, err := change(once, false); err != nil || twice != once {
			t.Fatalf("%v\n%s\nbecame\n%s", err, once, twice)
		}
		removed, err := change(once, true)
		if _, again := change(removed, false); err != nil || again != nil {
			t.Fatalf("%v, %v\n%s", err, again, removed)
		}
	})
}
