package tools

import (
	"os"
	"slices"
	"strings"
	"testing"

	"deskhand/internal/config"
	"deskhand/safety"
)

// guarded is the guard tools over a settings file of their own.
type guarded struct {
	t        *testing.T
	settings *config.Source
	guard    *safety.Guard
}

func newGuarded(t *testing.T) guarded {
	source, err := config.Open(config.HomeAt(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	g := guarded{t, source, safety.New(source.Home(), source.Current, safety.Options{})}
	t.Cleanup(func() { _ = g.guard.Close() })
	g.save("{}")
	return g
}

func (g guarded) save(settings string) {
	if err := os.WriteFile(g.settings.Home().SettingsFile, []byte(settings), 0o600); err != nil {
		g.t.Fatal(err)
	}
	g.settings.Reload()
}

// expect calls a tool, and checks that its answer or refusal has each of the parts.
func (g guarded) expect(name, arguments string, parts ...string) string {
	g.t.Helper()
	all := guardTools(g.guard, g.settings)
	result, err := all[slices.IndexFunc(all, func(tool Tool) bool { return tool.Name == name })].Run(g.t.Context(), []byte(arguments))
	if err != nil {
		result.Text = err.Error()
	}
	for _, part := range parts {
		if !strings.Contains(result.Text, part) {
			g.t.Errorf("%s %s: no %q in:\n%.2000s", name, arguments, part, result.Text)
		}
	}
	return result.Text
}

func TestGuardStatusAndCheck(t *testing.T) {
	g := newGuarded(t)
	if text := g.expect("guard_status", "{}", "stopped: false\ndenyTools: none\npythonOnly: off\nallowedApps: all"); strings.Contains(text, "problem") {
		t.Error(text)
	}
	g.expect("guard_check", `{"tool":"bash"}`, "allowed:")

	g.save("toolGuard: {denyTools: [clipboard, wirte]}\npythonOnly: {enabled: true}")
	g.save("toolGuard:\n  denyTool: []")
	if g.guard.Authorize(t.Context(), safety.Action{Verb: safety.Key, Chord: "shift+delete"}) == nil {
		t.Fatal("shift+delete was not held")
	}
	g.expect("guard_status", "{}", "line 2: unknown key", "denyTools: clipboard, wirte", "(kept in force): wirte\n",
		"pythonOnly: on; blocks bash", "warning: no Python tool", "pending approvals: 1", "Allow key shift+delete")
	g.expect("guard_check", `{"tool":" bash "}`, "denied: bash is blocked because python-only")
	g.expect("guard_check", `{"tool":"mcp__deskhand__clipboard"}`, "denied:", "denyTools: clipboard")
	g.expect("guard_check", `{}`, "invalid_argument")
}
