//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

func TestTablesListTheirRows(t *testing.T) {
	t.Parallel()
	for _, toolkit := range []string{"gtk3", "gtk4", "qt"} {
		t.Run(toolkit, func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			app := a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/tables.py")), toolkit)
			a.observeWhen("Parts", `cell "part c-63"`).has(`"Stock"`, `cell "part b-7"`, `cell "13 left"`).lacks("part b-1085")
			a.do("screen_observe", `{"query":"part d-21"}`).numbers(`\(its row: \[\d+\] "3" \[\d+\] "part d-21" \[\d+\] "Oslo" \[(\d+)\] "39 left"\)`)
			far := a.do("screen_observe", `{"query":"b-1085"}`).has(`"part b-1085" offscreen` + "\n" + `(its row: "155" "part b-1085" "Kyoto" "75 left")`)
			a.do("computer_click", `{"element":%d}`, far.element(`cell "part b-1085"`)).has(`cell "75 left"`)
			desk.Eventually(t, "the click", func() bool { return strings.Contains(app.Output(), "clicked part b-1085\n") })
			// GTK 4 has objects for only some 200 rows.
			last := a.do("screen_observe", `{"query":"g-2100"}`)
			if toolkit == "gtk4" {
				last.has("the search off screen is incomplete")
			} else {
				last.has(`(its row: "300" "part g-2100" "Oslo" "20 left")`)
			}
		})
	}
}

func TestALongTextIsSearchedButNotItsSecrets(t *testing.T) {
	t.Parallel()
	lines := make([]string, 15000)
	for i := range lines {
		lines[i] = "some filler text"
	}
	lines[13999], lines[14499] = "the Needle is here", "paid with "+testCard+" today"
	path := filepath.Join(t.TempDir(), "long.txt")
	check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	a := start(t, options{})
	a.do("app_launch", `{"name":"Mousepad","open":%s}`, js(path)).lacks("unsaved")

	a.do("computer_wait", `{"text":"needle is","ms":30000}`).has("on line 14000")
	a.refused("timeout", "computer_wait", `{"gone":"needle","ms":100}`).has("on line 14000")
	page := a.do("screen_observe", `{"query":"needle"}`).has(`"the Needle is here"`).numbers(`line 14000 \(screen_read page=(\d+)\)`)[0]
	a.do("screen_read", `{"page":%d}`, page).has("| the Needle is here")

	a.do("screen_observe", `{"query":"paid with"}`).has("line 14500", "hidden] today").lacks("5555")
	answerTo := func(guess string) string {
		return strings.ReplaceAll(a.do("screen_observe", `{"query":%s}`, js(guess)).Text, guess, "")
	}
	if right, wrong := answerTo("with 5555 5"), answerTo("with 5555 6"); right != wrong {
		t.Errorf("a right guess gives:\n%s\nand a wrong one:\n%s", right, wrong)
	}
	a.refused("timeout", "computer_wait", `{"text":"5555 4444","ms":100}`)

	a.do("computer_type", `{"text":"x"}`).has(" unsaved")
	a.do("computer_key", `{"key":"ctrl+s"}`).has("no longer unsaved")
	if saved := must(os.ReadFile(path)); !strings.HasPrefix(string(saved), "xsome") {
		t.Errorf("the file starts with %.20q", saved)
	}
}

func TestATerminalGivesItsScrollback(t *testing.T) {
	t.Parallel()
	terminalGivesItsScrollback(t, "lxterminal")
}

func terminalGivesItsScrollback(t *testing.T, terminal string) {
	a, folder := inShell(t, terminal)
	// Equal lines, and one that wraps, are what a reading in screens could get wrong.
	output := "first\n" + strings.Repeat("same\n", 40) + strings.Repeat("a long line ", 60) + "ends\n" + strings.Repeat("same\n", 40)
	for i := range 60 {
		output += fmt.Sprintln("number", i+1)
	}
	check(t, os.WriteFile(filepath.Join(folder, "output"), []byte(output), 0o600))
	run := func(command, last string) reply {
		t.Helper()
		call := `{"steps":[{"action":"type","text":%s,"submit":true},{"action":"wait","text":%s}]}`
		a.approve(a.refused("approval_required", "computer_batch", call, js(command), js(last)).approval())
		return a.do("computer_batch", call, js(command), js(last))
	}
	run("cat output", "number 60").has("earlier lines may have scrolled away").lacks("first")
	a.do("screen_read", `{}`).has("| $ cat output\n| " + strings.ReplaceAll(strings.TrimSuffix(output, "\n"), "\n", "\n| "))
	a.do("screen_observe", `{"query":"first"}`).has("line 2 of ")
	// The view is where it was.
	a.do("screen_observe", `{}`).has("number 60")
	run("echo total=$((6*7))", "total=42").has(`\ntotal=42`).lacks("number 60", "scrolled away")
}
