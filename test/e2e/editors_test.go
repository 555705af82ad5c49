//go:build linux && full

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

const indentedCode = "def f(x):\n    if x:\n        return (\"a\", [1])\n    return x\n"

func TestFieldsThatReformatOrPassOn(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t)
	a.browse(s.url+"/formats.html", "Keep")
	posted := func(name, value string) {
		t.Helper()
		want := "/" + name + ` {"value":[` + js(value) + `]}`
		desk.Eventually(t, want, func() bool { return strings.HasSuffix(s.received(), want) })
	}
	for _, c := range []struct{ label, text, says, name, value string }{
		{"Phone", "5551234567", `made it "(555) 123-4567"`, "phone", "(555) 123-4567"},
		{"Plate", "ab 12 cd", `made it "AB 12 CD"`, "plate", "AB 12 CD"},
		{"Digit 1", "4711", "passed", "code", "4711"},
		{"Digit 1", "x9k2", `passed it on as "x | 9 | k | 2"`, "code", "x9k2"},
		{"Tags", "red,sea green,bl", `passed it on as "red | sea green | bl"`, "tags", "red ×sea green ×bl"},
	} {
		a.do("computer_type", `{"label":%s,"text":%s,"replace":true,"submit":true}`, js(c.label), js(c.text)).has(c.says, "then pressed enter")
		posted(c.name, c.value)
	}

	before := s.received()
	for _, c := range [][2]string{{"Phone", "555123456789"}, {"Short", "abcdef"}, {"Amount", "abc"}, {"Amount", "12.5"}} {
		a.refused("text_mismatch", "computer_type", `{"label":%s,"text":%s,"replace":true,"submit":true}`, js(c[0]), js(c[1]))
	}
	for _, code := range []string{`print("hi", {`, indentedCode} {
		a.do("computer_type", `{"label":"Source","text":%s,"replace":true}`, js(code))
		a.do("computer_click", `{"label":"Keep"}`)
		posted("source", code)
	}
	if posts := strings.Count(strings.TrimPrefix(s.received(), before), "\n"); posts != 2 {
		t.Errorf("text that was cut was submitted:\n%s", s.received())
	}
}

func TestCodeArrivesExactlyInKate(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	file := filepath.Join(t.TempDir(), "code.py")
	check(t, os.WriteFile(file, []byte("old\n"), 0o600))
	check(t, os.MkdirAll(filepath.Join(a.desktop.Home, ".config"), 0o700))
	check(t, os.WriteFile(filepath.Join(a.desktop.Home, ".config/katerc"), []byte("[KTextEditor View]\nAuto Brackets=true\n"), 0o600))
	a.do("app_launch", `{"name":"kate","open":%s}`, js(file))
	a.observeWhen("kate", `text "code.py"`)
	a.do("computer_type", `{"label":"code.py","text":%s,"replace":true}`, js(indentedCode)).lacks("could not be read back")
	// A word that the editor would offer to complete, a line end that would accept that, and a bracket that it would close.
	for _, more := range []string{"retu", "\n", "g(1, ["} {
		a.do("computer_type", `{"text":%s}`, js(more))
	}
	a.do("computer_key", `{"key":"ctrl+s"}`)
	fileHolds(t, file, indentedCode+"retu\ng(1, [\n")
}
