package agent

import (
	"strings"
	"testing"
)

func TestAnAgentIsNamedByItsHostAndItsFolder(t *testing.T) {
	for folder, want := range map[string]string{
		"/home/ada/shop":               "codex · shop",
		"/home/ada/my shop/":           "codex · my shop",
		`C:\Users\ada\网店`:              "codex · 网店",
		"/tmp/a\nb\x1b[2J\u202ec":      "codex · a b [2J c",
		"/" + strings.Repeat("长", 100): "codex · " + strings.Repeat("长", maxName),
		"":                             "codex",
	} {
		if got := In("codex", folder).String(); got != want {
			t.Errorf("%q: got %q, want %q", folder, got, want)
		}
	}
}

func TestFoldersOfOneNameAreToldApart(t *testing.T) {
	if a, b := In("codex", "/a/shop"), In("codex", "/b/shop"); a == b || a != In("codex", "/a/shop/") {
		t.Errorf("got %+v and %+v", a, b)
	}
}
