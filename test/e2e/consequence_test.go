//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// heldAs wants a call to be held as this kind, and gives the approval's id.
func (a *agent) heldAs(kind, tool, arguments string, values ...any) string {
	a.t.Helper()
	return a.refused("approval_required", tool, arguments, values...).has("Kind: " + kind).approval()
}

func (a *agent) buttons(labels ...string) *probe {
	a.t.Helper()
	argv := append([]string{"/usr/bin/python3", must(filepath.Abs("testdata/consequence.py"))}, labels...)
	p := &probe{t: a.t, Process: a.desktop.Run(a.t, argv...)}
	p.seen = a.observeWhen("consequence", `button "Send message"`)
	return p
}

func TestButtonsAreJudgedByTheirConsequence(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	dangerous := [][2]string{
		{"send", "Send"}, {"send", "Publish"}, {"send", "Merge pull request"}, {"send", "Force push"}, {"grant", "Authorize"}, {"pay", "Book now"}, {"destroy", "Trash"},
		{"pay", "Zahlungspflichtig bestellen"}, {"send", "投稿する"}, {"endSession", "Oturumu kapat"},
	}
	harmless := []string{"Transfer news", "Pay and benefits", "Order history", "Merge cells", "Nicht löschen", "送信履歴"}
	labels := slices.Clone(harmless)
	for _, c := range dangerous {
		labels = append(labels, c[1])
	}
	p := a.buttons(labels...)
	for _, c := range dangerous {
		a.heldAs(c[0], "computer_click", `{"element":%d}`, p.seen.element("button "+js(c[1])))
	}
	icons := p.seen.numbers(`\[(\d+)\] button "[^"]*".*\n.*\[(\d+)\] button "[^"]*".*\n.*text "Say"`)
	a.heldAs("destroy", "computer_click", `{"element":%d}`, icons[0])
	a.do("computer_click", `{"element":%d}`, icons[1])
	want := "clicked edit-find-symbolic\n"
	for _, label := range harmless {
		a.do("computer_click", `{"label":%s}`, js(label))
		want += "clicked " + label + "\n"
	}

	id := a.heldAs("send", "computer_type", `{"label":"Say","text":"hello","submit":true}`)
	p.said("clicked 送信履歴", 1)
	if p.Output() != want {
		t.Fatalf("the app said:\n%swant:\n%s", p.Output(), want)
	}
	a.approve(id)
	a.do("computer_type", `{"label":"Say","text":"hello","submit":true}`)
	p.said("sent hello", 1)
}

func TestOwnWordFilesApplyAndDoctorChecksThem(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.buttons("Skicka", "Delete")
	a.do("computer_click", `{"label":"Skicka"}`)
	file := filepath.Join(a.home, "words", "sv.txt")
	check(t, os.Mkdir(filepath.Dir(file), 0o700))
	check(t, os.WriteFile(file, []byte("\ufeff# Svenska\r\nsend: skicka\r\n"), 0o600))
	a.heldAs("send", "computer_click", `{"label":"Skicka"}`)
	p.said("clicked Skicka", 1)

	check(t, os.WriteFile(file, []byte("harmless: delete\nsned: skicka\n"), 0o600))
	const problem = `sv.txt: line 2: there is no list "sned"; did you mean "send"?`
	a.heldAs("destroy", "computer_click", `{"label":"Delete"}`)
	a.do("guard_status", `{}`).has(problem)
	if output, err := a.command("doctor").CombinedOutput(); err == nil || !strings.Contains(string(output), problem) {
		t.Errorf("doctor gave %v:\n%s", err, output)
	}
}

func TestAnEditorsUndoableEditsPassAndItsLossesAreHeld(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	folder := t.TempDir()
	draft, other := filepath.Join(folder, "draft.txt"), filepath.Join(folder, "other.txt")
	check(t, os.WriteFile(draft, []byte("gone\nred cat\n"), 0o600))
	check(t, os.WriteFile(other, []byte("precious"), 0o600))
	a.do("app_launch", `{"name":"Mousepad","open":%s}`, js(draft)).has("red cat")
	a.do("computer_batch", `{"steps":[{"action":"key","key":"ctrl+home"},{"action":"key","key":"shift+down"},{"action":"menu","path":["Edit","Delete Selection"]},
		{"action":"menu","path":["Search","Find and Replace"]},{"action":"type","label":"Search for","text":"cat"},{"action":"type","label":"Replace with","text":"dog"}]}`)
	a.do("computer_click", `{"element":%d}`, a.do("screen_observe", `{}`).element(`button "Replace"`))
	a.do("computer_batch", `{"steps":[{"action":"key","key":"escape"},{"action":"key","key":"ctrl+s"}]}`)
	fileHolds(t, draft, "red dog\n")

	a.do("computer_batch", `{"steps":[{"action":"type","text":"unsaved "},{"action":"key","key":"ctrl+w"}]}`).has("Save")
	a.heldAs("destroy", "computer_click", `{"label":"Don't Save"}`)
	a.heldAs("destroy", "computer_key", `{"key":"alt+d"}`)
	a.do("computer_click", `{"label":"Cancel"}`)

	a.do("computer_batch", `{"steps":[{"action":"menu","path":["File","Save As"]},{"action":"click","label":"other.txt"},{"action":"click","label":"Save"}]}`).has("already exists")
	a.heldAs("destroy", "computer_key", `{"key":"enter"}`)
	id := a.heldAs("destroy", "computer_click", `{"label":"Replace"}`)
	fileHolds(t, other, "precious")
	a.approve(id)
	a.do("computer_click", `{"label":"Replace"}`)
	desk.Eventually(t, "the file to be replaced", func() bool { return strings.Contains(string(must(os.ReadFile(other))), "unsaved ") })
}
