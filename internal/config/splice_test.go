package config

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

const handWritten = `# Mine.
---
computerUse:
    ttlMs:  5000     # quick

    deniedApps:   # never these
        # money
        - bank    # since May
        # - mail
        - "C# editor"

        # secrets
        - vault
        # more to come
    allowedApps: [a,   # first
                  b]   # second
    rules:
    - {kind: send, site: a.example, policy: allow}   # work
    # at home
    - kind: pay   # careful
      app: shop
      policy: deny

toolGuard:
    denyTools: &shells [bash]
pythonOnly:
    blockedTools: *shells
attention:
    quietHours: {enabled: true}  # sleep
...
# The end.
`

func TestAnEditChangesOnlyItsOwnLines(t *testing.T) {
	denied := func(apps ...string) func(*Settings) { return func(s *Settings) { s.ComputerUse.DeniedApps = apps } }
	for name, c := range map[string]struct {
		change func(*Settings)
		// edits are pairs of old and new text.
		edits []string
	}{
		"nothing":         {func(*Settings) {}, nil},
		"a number":        {func(s *Settings) { s.ComputerUse.TTLMs = 7 }, []string{"ttlMs:  5000", "ttlMs: 7"}},
		"the first entry": {denied("C# editor", "vault"), []string{"- bank    #", "#"}},
		"the last entry":  {denied("bank", "C# editor"), []string{"        - vault\n", ""}},
		"a new entry":     {denied("bank", "new", "C# editor", "vault"), []string{"May\n", "May\n        - new\n"}},
		"every entry": {denied(), []string{
			"deniedApps:", "deniedApps: []", "- bank    #", "#", "        - \"C# editor\"\n", "", "        - vault\n", "",
		}},
		"a list on two lines": {func(s *Settings) { s.ComputerUse.AllowedApps = []string{"a"} }, []string{"[a, ", "[a] ", "b]   #", "#"}},
		"the last rule": {func(s *Settings) { s.ComputerUse.Rules = s.ComputerUse.Rules[:1] }, []string{
			"- kind: pay   #", "#", "      app: shop\n      policy: deny\n", "",
		}},
		"a new key":      {func(s *Settings) { s.PythonOnly.Enabled = true }, []string{"*shells\n", "*shells\n    enabled: true\n"}},
		"a new section":  {func(s *Settings) { s.Vision.Languages = []string{"deu"} }, []string{"...", "vision:\n  languages:\n    - deu\n..."}},
		"a flow mapping": {func(s *Settings) { s.Attention.QuietHours.Enabled = false }, []string{"{enabled: true}", "{enabled: false}"}},
		"an anchor":      {func(s *Settings) { s.ToolGuard.DenyTools = []string{"web"} }, []string{"[bash]", "[web]", "*shells", "[bash]"}},
	} {
		got, err := rewrite([]byte(handWritten), c.change)
		if want := strings.NewReplacer(c.edits...).Replace(handWritten); err != nil || string(got) != want {
			t.Errorf("%s: %v, got\n%s\nwant\n%s", name, err, got, want)
		}
	}
}

func TestSavingAFileOfCommentsKeepsThemAndTheRulesInForce(t *testing.T) {
	const comments = "# Off for now.\n\n# computerUse:\n#   deniedApps: [bank]\n"
	home := HomeAt(t.TempDir())
	write(t, home.SettingsFile, "# An old note.\ncomputerUse:\n  deniedApps: [bank]\n")
	source := open(t, home)
	write(t, home.SettingsFile, comments)
	source.Reload()
	got := edit(t, source, func(s *Settings) { s.PythonOnly.Enabled = true })
	if now := source.Current(); !strings.HasPrefix(got, comments) || strings.Contains(got, "old note") ||
		!now.PythonOnly.Enabled || !slices.Equal(now.ComputerUse.DeniedApps, []string{"bank"}) {
		t.Error(got)
	}
}

func TestAnErrorNamesTheLineOfTheValueAtFault(t *testing.T) {
	for text, key := range map[string]string{
		"attention:\n  openOnCritical: true\n  quietHours:\n    end: 8:00\n    start: 25:00":       "attention.quietHours.start",
		"attention:\n  quietHours:\n    end: 8:00\n    timeZone: Mars":                             "attention.quietHours.timeZone",
		"attention:\n  suppressedReasons:\n    - TASK_COMPLETED\n    - TASK_FAILED":                "attention.suppressedReasons",
		"attention:\n  openOnCritical: true\n  webhookUrl: example.com":                            "attention.webhookUrl",
		"computerUse:\n  ttlMs: 5\n  apps:\n    a: [a]\n    org.b: []":                             "computerUse.apps.org.b",
		"computerUse:\n  rules:\n    - kind: pay\n      policy: ask\n      app: https://a.example": "computerUse.rules.app",
		"vision:\n  languages:\n    - eng\n    - zh-CN":                                            "vision.languages",
	} {
		_, err := Parse([]byte(text))
		if invalid, ok := errors.AsType[*ValueError](err); !ok || invalid.Key != key || invalid.line != strings.Count(text, "\n")+1 {
			t.Errorf("%q: got %#v", text, err)
		}
	}
}
