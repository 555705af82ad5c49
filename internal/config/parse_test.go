package config

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const sample = `# the office machine
computerUse:
  approvals: deny
  deniedApps: [keepassxc, 微信]
toolGuard:
  denyTools:
    - bash
pythonOnly:
  enabled: true
`

func sampleSettings() Settings {
	s := Defaults()
	s.ComputerUse.Approvals = Deny
	s.ComputerUse.DeniedApps = []string{"keepassxc", "微信"}
	s.ToolGuard.DenyTools = []string{"bash"}
	s.PythonOnly.Enabled = true
	return s
}

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// savedForms is sample as people and their editors really write it.
func savedForms() map[string]string {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sample) }
	return map[string]string{
		"clean":            sample,
		"BOM":              "\ufeff" + sample,
		"CRLF":             with("\n", "\r\n"),
		"CR":               with("\n", "\r"),
		"UTF-16LE":         utf16(with("\n", "\r\n"), unicode.LittleEndian),
		"UTF-16BE":         utf16(sample, unicode.BigEndian),
		"no last newline":  strings.TrimSpace(sample),
		"trailing spaces":  with("\n", "  \n\n"),
		"spaces in quotes": with("bash", `" bash "`, "deny\n", "' deny'\n"),
		"no-break space":   with("bash", "bash\u00a0"),
		"single value":     with("\n    - bash", " bash"),
		"blank entries":    with("- bash", "-\n    - ''\n    - bash"),
		"capitals":         with(" deny\n", " Deny\n", "true", "Yes"),
		"empty sections":   sample + "vision:\nattention: {}\n",
		"document marks":   "---\n" + sample + "---\n",
	}
}

func TestParseReadsFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range savedForms() {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, sampleSettings()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAnyMixOfSavingHabitsReadsTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
		form := savedForms()[pick("form", "clean", "single value", "spaces in quotes", "blank entries", "capitals", "document marks")]
		text := ""
		for line := range strings.Lines(form) {
			text += strings.TrimSuffix(line, "\n") + pick("tail", "", "  ", "\t", " # why", "\n", "\n  \n", "\n# note") + pick("end", "\n", "\r\n")
		}
		text = pick("encoding", text, "\ufeff"+text, utf16(text, unicode.LittleEndian))
		got, err := Parse([]byte(text))
		// YAML allows a tab in only some places.
		blamesTab := err != nil && strings.Contains(text, "\t") && strings.Contains(err.Error(), "not tabs")
		if !blamesTab && (err != nil || !reflect.DeepEqual(got, sampleSettings())) {
			t.Fatalf("%q gives %+v, %v", text, got, err)
		}
	})
}

func TestParseNamesTheLineAndTheCure(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"toolGuard:\n  denytool: [a]", `line 2: unknown key "toolGuard.denytool"; did you mean "denyTools"?`},
		{"\n\npython_only: {}", `line 3: unknown key "python_only"; did you mean "pythonOnly"?`},
		{"toolGuard:\ndenyTools: [a]", `line 2: unknown key "denyTools"; it belongs under "toolGuard:"`},
		{"toolGuard:\n  pythonOnly: {}", `line 2: unknown key "toolGuard.pythonOnly"; it belongs at the top`},
		{"computerUse:\n  approvals: never", `line 2: computerUse.approvals is "never"; it must be one of ask, deny, allow`},
		{"computerUse:\n  ttlMs: 30s", `line 2: computerUse.ttlMs is "30s"; it must be a whole number from 1 up to 3600000`},
		{"computerUse:\n  ttlMs: 1.5", "a whole number"},
		{"computerUse:\n  maxElements: 0", "from 1 up to 5000"},
		{"computerUse:\n  motion: [human]", "line 2: computerUse.motion takes a single value"},
		{"computerUse:\n  apps:\n    calc: []", "apps.calc has no command"},
		{"computerUse:\n  dangerousKeys: [ctrl+banana]", `line 2: computerUse.dangerousKeys: unknown key "banana"`},
		{"computerUse:\n  dangerousKeys: [strg+w]", "the nearest is \"ctrl\""},
		{"computerUse:\n  deniedApps: a, b", "line 2: computerUse.deniedApps is the single value"},
		{"computerUse:\n  deniedApps:\n    -a\n    -b", "write a list as [a, b]"},
		{"computerUse:\n  deniedApps: [微信，钉钉]", "line 2: computerUse.deniedApps is the single value"},
		{"computerUse:\n  deniedApps:\n    - a\n      - b", "line 3: computerUse.deniedApps is the single value"},
		{"pythonOnly:\n  enabled: maybe", "line 2: pythonOnly.enabled is \"maybe\"; it must be true or false"},
		{"pythonOnly:\n  enabled:true", "line 2: pythonOnly must hold keys"},
		{"pythonOnly: true", "line 1: pythonOnly must hold keys"},
		{"- bash", "line 1: the file must hold keys"},
		{"toolGuard: {denyTools: [a]}\ntoolGuard: {}", "line 2: toolGuard is already set on line 1"},
		{"toolGuard:\n  denyTools: ['mcp__[a']", "line 2: toolGuard.denyTools is \"mcp__[a\"; it must be one tool's name, or a glob"},
		{"toolGuard:\n  denyTools: [bash write]", "one tool's name"},
		{"toolGuard:\n  denyTools: [*_delete]", "put quotes round a value that starts with *"},
		{"toolGuard:\n\tdenyTools: [a]", "line 2: found character that cannot start any token; indent with spaces"},
		{"computerUse:\n  ttlMs:\u00a05\n  motion: human", "have a plain space after them"},
		{"toolGuard: a: b", "line 1: "},
		{"{}\n---\ntoolGuard: {}", "line 2: a second YAML document"},
		{"computerUse:\n  deniedApps: [\xce\xa2\xd0]", "save the file as UTF-8"},
		{"#" + strings.Repeat("x", maxFileSize), "larger than the limit of 256 KiB"},
		{aliasFlood(), "expands to too many values"},
	} {
		if _, err := Parse([]byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func aliasFlood() string {
	var text strings.Builder
	text.WriteString("computerUse:\n  apps:\n    first: &many [" + strings.Repeat("a,", 1000) + "]\n")
	for i := range 1000 {
		fmt.Fprintf(&text, "    app%d: *many\n", i)
	}
	return text.String()
}

func TestParseKeepsWhatMustBeExact(t *testing.T) {
	s, err := Parse([]byte(`
computerUse:
  cursorTheme: off
  dangerousKeys: [Shift + Control + Del, cmd+Q, ctrl++]
  allowedApps: [7, no, "Acme, Inc."]
  apps: {edit: [mousepad, "", " a, b "]}
pythonOnly: {blockedTools: []}`))
	if err != nil {
		t.Fatal(err)
	}
	want := Defaults()
	want.ComputerUse.CursorTheme = NoCursor
	want.ComputerUse.DangerousKeys = []Chord{"ctrl+shift+delete", "super+q", "ctrl++"}
	want.ComputerUse.AllowedApps = []string{"7", "no", "Acme, Inc."}
	want.ComputerUse.Apps = map[string][]string{"edit": {"mousepad", "", " a, b "}}
	want.PythonOnly.BlockedTools = nil
	if !reflect.DeepEqual(s, want) {
		t.Errorf("got %+v", s)
	}
}

func TestDefaultsPassTheirOwnChecks(t *testing.T) {
	text, err := yaml.Marshal(Defaults())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Parse(text); err != nil {
		t.Error(err)
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range []any{Settings{}, ComputerUse{}, ToolGuard{}, PythonOnly{}} {
		for _, key := range keysOf(reflect.TypeOf(section)) {
			if !strings.Contains(string(page), "`"+key+"`") {
				t.Errorf("docs/settings.md does not mention %s", key)
			}
		}
	}
}

// An edit to any file that parses must change the one key and nothing else, or be refused.
func FuzzSettings(f *testing.F) {
	for _, text := range savedForms() {
		f.Add([]byte(text))
	}
	f.Add([]byte("toolGuard: {denyTools: &a [x]}\npythonOnly: {blockedTools: *a}"))
	f.Add([]byte("computerUse: &a {apps: *a}"))
	f.Add([]byte("toolGuard: {' denyTools': x}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		want, err := Parse(text)
		if err != nil {
			return
		}
		change := func(s *Settings) { s.ToolGuard.DenyTools = []string{"*_added"} }
		change(&want)
		edited, err := rewrite(text, change)
		if err != nil {
			return
		}
		if got, err := Parse(edited); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q became %q: %+v, %v", text, edited, got, err)
		}
	})
}
