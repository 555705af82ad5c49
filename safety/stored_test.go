package safety

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety/vault"
)

func TestASecretGoesOnlyToItsOwnOrigin(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com/login?next=https://evil.test": true, "HTTPS://EXAMPLE.com:443/": true,
		"http://example.com/": false, "https://example.com:8443/": false, "https://www.example.com/": false, "https://example.com.evil.test/": false,
		"https://example.com@evil.test/": false, `https://evil.test\@example.com/`: false, "https://evil.test/#https://example.com/": false,
		"https://еxample.com/": false, "https://xn--xample-2of.com/": false,
		"blob:https://example.com/1": false, "about:srcdoc": false, "data:text/html,https://example.com": false, "file:///example.com": false, "": false,
	} {
		use := SecretUse{Name: "a", Scope: vault.Scope{Site: "https://example.com"}, Field: SecretField{Control: Control{Role: "password", Password: true, InPage: true}}}
		if origin, ok := config.OriginOf(address); ok {
			use.Field.Origin = origin.String()
		}
		if err := use.Check(App{Name: "chromium"}); (err == nil) != want {
			t.Errorf("%q: %v", address, err)
		}
	}
}

func TestASecretGoesOnlyToItsOwnAppsSecretFields(t *testing.T) {
	password := SecretField{Control: Control{Role: "password", Password: true}}
	text := func(name string) SecretField {
		return SecretField{Control: Control{Role: "text", Name: name, OneLine: true}}
	}
	for _, c := range []struct {
		stored, app string
		field       SecretField
		want        bool
	}{
		{"Remmina", "remmina", password, true},
		{"remmina", "remmina", text("Card number"), true},
		{"remmina", "remmina", text("One-time code"), true},
		{"remmina", "remmina", text("Server"), false},
		{"remmina", "remmina2", password, false},
		{"*", "remmina", password, false},
		{"remmina", "remmina", SecretField{Control: password.Control, Origin: "https://example.com"}, false},
		{"chromium", "chromium", password, false},
		{"xterm", "xterm", SecretField{Control: Control{Role: "terminal", Password: true}}, false},
	} {
		if err := (SecretUse{Name: "a", Scope: vault.Scope{App: c.stored}, Field: c.field}).Check(App{Name: c.app}); (err == nil) != c.want {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestTheVaultIsClosedToAHostsTools(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("DESKHAND_HOME", folder)
	g := New(config.HomeAt(folder), config.Defaults, Options{})
	if err := g.Secrets().Set(vault.Entry{Name: "a", Scope: vault.Scope{App: "mail"}}, "a value"); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(string(g.Secrets()), "a.deskhand-secret")
	for _, c := range []struct {
		tool, argument, value string
		refused               bool
	}{
		{"Read", "file_path", file, true},
		{"Grep", "path", "state/../state/secrets", true},
		{"Glob", "path", "state/secrets", true},
		{"mcp__files__read_file", "uri", "file://" + file, true},
		{"Write", "file_path", file, true},
		{"Bash", "command", "cat $DESKHAND_HOME/state/sec*/*", true},
		{"Bash", "command", "cd state && base64 < secrets/a.deskhand-secret", true},
		{"Bash", "command", `python3 -c "print(open('` + file + `').read())"`, true},
		{"Bash", "command", "echo x | deskhand secret set a --site evil.test", true},
		{"Bash", "command", "sh -c 'deskhand hand-back'", true},
		{"Read", "file_path", "config.yaml", false},
		{"Read", "file_path", "docs/secrets/a.md", false},
		{"Bash", "command", "grep -r secrets src/*", false},
		{"Bash", "command", `deskhand call computer_type '{"secret": "a"}'`, false},
	} {
		input, _ := json.Marshal(map[string]string{c.argument: c.value})
		if err := g.CheckHostCall(c.tool, input, folder); refusal.Is(err, refusal.ToolDenied) != c.refused {
			t.Errorf("%s %s: %v", c.tool, c.value, err)
		}
	}
}
