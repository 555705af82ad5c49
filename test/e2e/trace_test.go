//go:build linux

package e2e

import (
	"encoding/base64"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// markup is a guest's name that would act if it were taken for HTML.
const markup = `<img src=x onerror="alert(1)">`

// roster starts testdata/roster.py in place of any before it.
func (a *agent) roster(addLabel string, guests ...string) *probe {
	return &probe{t: a.t, Process: a.desktop.Run(a.t, append([]string{"/usr/bin/python3", must(filepath.Abs("testdata/roster.py")), addLabel}, guests...)...)}
}

// fillRoster does a short task, with a try that fails, one that is refused and one that is held.
func (a *agent) fillRoster() {
	a.t.Helper()
	a.roster("Add", "Bob", markup)
	a.observeWhen("Roster", `button "Add"`)
	a.refused("not_found", "computer_click", `{"label":"Append"}`)
	a.refused("password_field", "computer_type", `{"label":"Password","text":"hunter2"}`)
	added := a.do("computer_batch", `{"steps":[{"action":"type","label":"Guest name","text":"Ada"},{"action":"click","label":"VIP"},{"action":"click","label":"Add"}]}`)
	a.do("computer_click", `{"element":%d}`, added.element(`button "Check in"`)).has("Check in: Ada")
	a.refused("approval_required", "computer_click", `{"element":%d}`, added.element(`button "Delete"`))
}

// replay runs `deskhand replay`, which must succeed or fail as ok says.
func (a *agent) replay(ok bool, args ...string) reply {
	a.t.Helper()
	output, err := a.command(append([]string{"replay"}, args...)...).CombinedOutput()
	if (err == nil) != ok {
		a.t.Fatalf("deskhand replay %q: %v\n%s", args, err, output)
	}
	a.t.Logf("deskhand replay %q:\n%s", args, output)
	return reply{t: a.t, call: "replay", Text: string(output)}
}

// picturesIn gives the pictures of an exported trace.
func picturesIn(t *testing.T, page string) (pictures []reply) {
	for _, match := range regexp.MustCompile(`src="data:image/jpeg;base64,([^"]+)"`).FindAllStringSubmatch(page, -1) {
		pictures = append(pictures, reply{t: t, call: "a trace's picture", JPEG: must(base64.StdEncoding.DecodeString(match[1]))})
	}
	return pictures
}

func TestATraceIsExportedAndReplayed(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	a.fillRoster()
	a.configure(instant + "  deniedApps: [roster.py]\n")
	desk.Eventually(t, "the app being closed to the agent", func() bool { return a.try("screen_read", `{}`).Refused })
	a.refused("app_not_allowed", "computer_key", `{"key":"tab"}`)
	a.configure(instant)
	a.observeWhen("Roster", `button "Add"`)
	a.do("window_manage", `{"action":"close"}`)
	a.hangUp()

	reply{t: t, Text: a.owner("trace", "list")}.has("e2e · e2e", "roster.py").numbers(` (9) +(4) `)
	page := reply{t: t, call: "trace export", Text: a.owner("trace", "export")}
	page.has("not_found", `class="refused`, `class="held`, html.EscapeString(`button "Check in" near "Ada"`)).lacks("<script", "hunter2", "://")
	pictures := picturesIn(t, page.Text)
	if len(pictures) != 7 {
		t.Fatalf("%d pictures, want one for each step but those that met a closed app and closed the window", len(pictures))
	}
	if size := pictures[5].image().Bounds().Size(); size.X != 420 {
		t.Errorf("the picture is %v, and the window 420 wide", size)
	}
	check(t, filepath.WalkDir(filepath.Join(a.home, "state", "traces"), func(path string, entry fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); must(entry.Info()).Mode().Perm()&0o077 != 0 || strings.Contains(string(content), "hunter2") {
			t.Errorf("%s is open to others, or holds the password", path)
		}
		return nil
	}))

	routine := reply{t: t, call: "trace export --routine", Text: a.owner("trace", "export", "--routine")}
	t.Log(routine.Text)
	routine.has("guest_name: Ada", `context: '${guest_name}'`).lacks("element", "Append", "Password", "Delete")
	file := filepath.Join(t.TempDir(), "roster.yaml")
	check(t, os.WriteFile(file, []byte(routine.Text), 0o600))

	// The new guest's row is far out of view, below others with the same buttons.
	var crowd []string
	for i := range 30 {
		crowd = append(crowd, fmt.Sprint("Guest ", i))
	}
	app := a.roster("Add", crowd...)
	a.replay(true, file, "--set", "guest_name=Grace 王").has("done: 5 of 5 steps")
	if got := app.Output(); !strings.HasSuffix(got, "Added Grace 王 as a VIP\nCheck in: Grace 王\n") {
		t.Errorf("the app said:\n%s", got)
	}

	check(t, os.WriteFile(file, []byte(strings.Replace(routine.Text, "name: Add}", "name: Add}\n    timeout_ms: 300", 1)), 0o600))
	app = a.roster("Add all")
	a.replay(false, file).has(`3. click button "Add": STOPPED`, `The nearest name is "Add all"`, `checkbox "VIP" checked`, "--from 3").lacks("\n4. ")
	if got := app.Output(); strings.Contains(got, "Added") {
		t.Errorf("the renamed button was pressed:\n%s", got)
	}

	check(t, os.WriteFile(file, []byte("steps:\n- {do: click, window: Roster, label: VIP}\n- {do: type, label: Password, secret: door}\n"), 0o600))
	a.replay(false, file).has(`line 3: no secret is named "door"`, "No step was run").lacks("1. click")
}

func TestAReplayInASessionIsHeldAndGoesOn(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	app := a.roster("Add", "Bob", "Eve")
	t.Cleanup(func() { a.owner("session", "end", "replay", "--force") })
	file := filepath.Join(t.TempDir(), "delete.yaml")
	check(t, os.WriteFile(file, []byte(`steps:
  - {do: click, window: {title: Roster}, label: VIP}
  - do: click
    target: {role: button, name: Delete, context: Eve}
    expect:
      - shows: {role: label, name: "Delete: Eve"}
`), 0o600))
	held := a.replay(false, file, "--session", "replay").has("approval_required", "--from 2")
	if strings.Contains(app.Output(), "Delete") {
		t.Fatal("the held step was done")
	}
	a.approve(held.approval())
	a.replay(true, file, "--session", "replay", "--from", "2")
	desk.Eventually(t, "the approved step", func() bool { return app.times("Delete: Eve") == 1 })
}
