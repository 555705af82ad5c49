//go:build linux

package e2e

import (
	"path/filepath"
	"testing"
)

func TestCalculatorInTwoCalls(t *testing.T) {
	t.Parallel()
	a := start(t, options{Settings: "{}"})
	launched := a.do("app_launch", `{"name":"galculator"}`).has(`galculator "galculator"`, `text "" value="0"`)
	sum := a.do("computer_batch", `{"steps":[{"action":"click","label":"1"},{"action":"click","label":"+"},{"action":"click","label":"2"},{"action":"click","label":"="}]}`)
	sum.has(`button "1" in galculator`, `button "="`, `text "" value="3"`)
	if size := len(launched.Text) + len(sum.Text); size > 3000 {
		t.Errorf("the two answers take %d bytes", size)
	}

	// The calculator's own Copy says what it shows.
	a.do("computer_menu", `{"path":["Edit","Copy"]}`)
	if shown := a.desktop.Output(t, "xclip", "-o", "-selection", "clipboard"); shown != "3" {
		t.Errorf("the calculator shows %q", shown)
	}
}

func TestMousepadSavesThroughItsDialog(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	const text = "Dear 世界,\n\tcafé 😀 <b>&\"quoted\"\n"
	path := filepath.Join(t.TempDir(), "letter 信.txt")
	a.do("app_launch", `{"name":"Mousepad"}`)
	a.do("computer_type", `{"text":%s}`, js(text)).has(`value="Dear 世界,\n\tcafé`)
	a.do("computer_key", `{"key":"Ctrl+S"}`).has("opened", `"Save As"`, `button "Save"`)
	a.do("computer_type", `{"label":"Name","text":%s,"replace":true,"submit":true}`, js(path)).has(`closed mousepad "Save As"`)
	fileHolds(t, path, text)
}
