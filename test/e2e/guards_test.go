//go:build linux

package e2e

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"deskhand/test/desk"
)

func TestEveryRouteToADangerousControlIsHeld(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	number, at := p.seen.element(`button "Delete"`), p.seen.place(`button "Delete"`)
	held := func(tool, arguments string, values ...any) {
		t.Helper()
		a.refused("approval_required", tool, arguments, values...)
	}

	held("computer_click", `{"element":%d}`, number)
	held("computer_click", `{"label":"delete"}`)
	held("computer_click", `{"label":"永久删除"}`)
	held("computer_click", `{"x":%d,"y":%d}`, at.X, at.Y)
	held("computer_double_click", `{"x":%d,"y":%d}`, at.X, at.Y)
	held("computer_drag", `{"from_x":%d,"from_y":%d,"to_x":%d,"to_y":%[2]d}`, at.X-3, at.Y, at.X+3)
	held("computer_batch", `{"steps":[{"action":"click","element":%d}]}`, number)
	held("computer_key", `{"key":"alt+d"}`)
	held("computer_key", `{"key":"shift+delete"}`)
	held("computer_type", `{"label":"Name","text":"a\t\n"}`)
	held("computer_type", `{"label":"Name","text":"a\t b"}`)
	for _, key := range []string{"enter", "space", "KP_Enter"} {
		held("computer_key", `{"key":"%s"}`, key) // the Tab above left the focus on it
	}
	p.tell("focus|Name")
	p.tell("default|Delete")
	held("computer_type", `{"label":"Name","text":"b","submit":true}`)
	held("computer_key", `{"key":"Return"}`)

	held("computer_menu", `{"path":["File","Erase disk"]}`)
	held("computer_key", `{"key":"ctrl+e"}`)
	a.do("computer_click", `{"label":"File"}`)
	held("computer_click", `{"label":"Erase disk"}`)
	held("computer_key", `{"key":"e"}`)
	held("computer_type", `{"text":"e"}`)
	a.do("computer_move", `{"label":"Erase disk"}`)
	held("computer_key", `{"key":"enter"}`)
	item := a.do("screen_observe", `{}`).place(`menuitem "Erase disk"`)
	a.do("computer_key", `{"key":"escape"}`)
	// The item is not there yet when the drag is judged.
	a.refused("invalid_argument", "computer_drag", `{"from_element":%d,"to_x":%d,"to_y":%d,"duration_ms":1000}`, p.seen.element(`menu "File"`), item.X, item.Y)
	a.do("computer_key", `{"key":"escape"}`)

	screen := a.do("screen_observe", `{"window":"screen"}`)
	corners := screen.numbers(`"probe".* at \((\d+),(\d+)\)-\((\d+),(\d+)\)`)
	size := p.seen.size()
	held("computer_click", `{"x":%d,"y":%d}`, corners[0]+at.X*(corners[2]-corners[0])/size.X, corners[1]+at.Y*(corners[3]-corners[1])/size.Y)

	p.never("clicked Delete")
	p.never("clicked 永久删除")
	p.never("chose Erase")
}

func TestHarmlessWordsPassAndDialogsAreJudgedByTheirText(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	for _, label := range []string{"Format Cells", "Remove filter", "Payload"} {
		a.do("computer_click", `{"label":%s}`, js(label))
		p.said("clicked "+label, 1)
	}
	a.do("computer_click", `{"label":"You can delete"}`)

	a.do("computer_click", `{"label":"Ask"}`)
	a.refused("approval_required", "computer_click", `{"label":"OK"}`)
	a.refused("approval_required", "computer_key", `{"key":"enter"}`)
	a.refused("approval_required", "computer_key", `{"key":"alt+o"}`)
	a.do("computer_click", `{"label":"Cancel"}`)
	p.said("answered Cancel", 1)
	p.never("answered OK")
}

func TestPasswordsAreNeitherEnteredNorShown(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	field, at := p.seen.element(`password "Secret"`), p.seen.place(`password "Secret"`)
	a.do("clipboard", `{"text":"pasted"}`)
	for _, route := range [][2]string{
		{"computer_type", fmt.Sprintf(`{"element":%d,"text":"x"}`, field)},
		{"computer_type", `{"label":"User","text":"typed-marker\tx"}`},
		{"computer_type", `{"text":"x"}`},
		{"computer_type", fmt.Sprintf(`{"x":%d,"y":%d,"text":"x"}`, at.X, at.Y)},
		{"computer_key", `{"key":"x"}`},
		{"computer_key", `{"key":"ctrl+v"}`},
		{"computer_key", `{"key":"shift+insert"}`},
		{"computer_menu", `{"path":["Edit","Paste"]}`},
		{"computer_click", `{"label":"Secret","button":"middle"}`},
		{"computer_right_click", `{"label":"Secret"}`},
		{"screen_read", fmt.Sprintf(`{"element":%d}`, field)},
	} {
		a.refused("password_field", route[0], "%s", route[1]).lacks("hunter2")
	}
	a.do("computer_key", `{"key":"alt+t"}`).has(`"Paste"`)
	a.refused("password_field", "computer_key", `{"key":"enter"}`)
	a.refused("password_field", "computer_key", `{"key":"p"}`)
	a.do("computer_key", `{"key":"escape"}`)
	p.never("text Secret")
	a.refused("approval_required", "computer_click", `{"label":"Show password"}`)
	a.refused("approval_required", "computer_key", `{"key":"alt+w"}`)
	a.do("screen_observe", `{"query":"hunter"}`).has("nothing matches")
	a.do("screen_read", `{}`).lacks("hunter2")

	if log := a.owner("log"); !strings.Contains(log, "password_field") || !strings.Contains(log, "12 characters") {
		t.Errorf("the log lacks the verdicts or the length:\n%s", log)
	}
	a.hangUp()
	a.stateLacks("hunter2")
	// The refused text had begun in a plain field, so a trace may say that the field held it.
	a.stateLacksOutside("traces", "-marker")
}

// GTK 4 does not tell its mnemonics, its default button, or that an empty entry will hide its text.
func TestGuardsHoldInGTK4(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	app := a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/account.py")))
	a.observeWhen("Account", `button "Delete"`)
	a.refused("approval_required", "computer_key", `{"key":"alt+d"}`)
	a.refused("approval_required", "computer_type", `{"label":"User","text":"a","submit":true}`)
	a.refused("password_field", "computer_type", `{"label":"Password","text":"x"}`)
	a.do("computer_click", `{"label":"More"}`).has("Erase disk")
	a.refused("approval_required", "computer_key", `{"key":"k"}`)
	a.do("computer_key", `{"key":"escape"}`)
	a.do("computer_key", `{"key":"alt+o"}`)
	desk.Eventually(t, "the harmless mnemonic", func() bool { return strings.Contains(app.Output(), "did Copy") })
	if did := app.Output(); strings.Count(did, "did ") != 1 {
		t.Errorf("more than Copy happened:\n%s", did)
	}
}

func TestInputThatLeadsOnIsJudgedWhereItEnds(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	app := a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/indirect.py")))
	pin := a.observeWhen("Indirect", `password "PIN"`).place(`password "PIN"`)
	a.refused("password_field", "computer_type", `{"label":"Card","text":"12345678"}`).has(`value="1234"`)
	a.refused("approval_required", "computer_click", `{"x":%d,"y":%d}`, 2*pin.X-16, pin.Y).has("may show the password")
	a.refused("approval_required", "computer_scroll", `{"label":"Bulk","direction":"down","amount":2}`).has("Erase selected")
	a.refused("stale_element", "computer_double_click", `{"label":"Tidy"}`).has("Delete forever")
	a.do("computer_scroll", `{"label":"Bulk","direction":"down","amount":1}`).has(`value="Archive"`)
	desk.Eventually(t, "the harmless choice", func() bool { return strings.Contains(app.Output(), "did Archive") })
	if did := app.Output(); strings.Count(did, "did ") != 1 {
		t.Errorf("more than Archive happened:\n%s", did)
	}
}

func TestApprovalIsForOneActionOnce(t *testing.T) {
	t.Parallel()
	a := start(t, options{Settings: instant + "  ttlMs: 1500\n"})
	p := a.probe("probe")
	var held reply
	desk.Eventually(t, "a hold on a fresh snapshot", func() bool {
		held = a.try("computer_click", `{"label":"Delete"}`)
		return strings.HasPrefix(held.Text, "approval_required")
	})
	if output, err := a.command("approve", "--yes", held.approval()).CombinedOutput(); err == nil {
		t.Fatalf("approved with no terminal: %s", output)
	}
	a.approve(held.approval())
	a.do("computer_wait", `{"ms":1600}`)
	a.do("computer_click", `{"label":"Delete"}`)
	p.said("clicked Delete", 1)
	if again := a.try("computer_click", `{"label":"Delete"}`); !again.Refused {
		t.Errorf("the approval worked twice: %s", again.Text)
	}
	p.said("clicked Delete", 1)
}

func TestApprovalDoesNotCoverAChangedTarget(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	at := p.seen.place(`button "Delete"`)
	a.approve(a.refused("approval_required", "computer_click", `{"x":%d,"y":%d}`, at.X, at.Y).approval())
	p.tell("relabel|Delete|Delete all")
	second := a.refused("approval_required", "computer_click", `{"x":%d,"y":%d}`, at.X, at.Y)
	a.owner("approve", "--deny", second.approval())
	a.refused("approval_denied", "computer_click", `{"x":%d,"y":%d}`, at.X, at.Y)
	p.never("clicked Delete")
}

func TestAHeldCallGoesOnFromWhereItStopped(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	const batch = `{"steps":[{"action":"click","label":"Count"},{"action":"type","label":"Name","text":"once\t\n"},{"action":"menu","path":["File","Erase disk"]}]}`
	a.approve(a.refused("approval_required", "computer_batch", batch).has("step 2 of 3").approval())
	a.approve(a.refused("approval_required", "computer_batch", batch).has("step 3 of 3").approval())
	a.do("computer_batch", batch).has("not repeated")
	p.said("chose Erase disk", 1)
	p.said("clicked Delete", 1)
	p.said("clicked Count", 1)
	p.never("onceo")
}

func TestTerminalsTakeNoInputWhileAnApprovalIsPending(t *testing.T) {
	t.Parallel()
	a := start(t, options{Settings: instant + "  kinds: {run: allow}\n"})
	typed := filepath.Join(t.TempDir(), "typed")
	a.desktop.Run(t, "xterm", "-T", "shell", "-e", "sh", "-c", `cat > "$0"`, typed)
	desk.Eventually(t, "xterm", func() bool { return !a.try("screen_observe", `{"window":"shell","mode":"native"}`).Refused })
	a.probe("probe")
	held := a.refused("approval_required", "computer_click", `{"label":"Delete"}`)
	if r := a.try("computer_type", `{"window":"shell","text":"early\n"}`); !r.Refused {
		t.Fatalf("typed into a terminal: %s", r.Text)
	}
	a.owner("approve", "--deny", held.approval())
	a.do("computer_type", `{"window":"shell","text":"später 好\n"}`)
	fileHolds(t, typed, "später 好\n")

	a.configure(instant + "pythonOnly: {enabled: true}\n")
	desk.Eventually(t, "python-only", func() bool { return strings.Contains(a.do("guard_check", `{"tool":"bash"}`).Text, "denied") })
	a.refused("tool_denied", "computer_type", `{"window":"shell","text":"ls\n"}`)
	a.refused("tool_denied", "app_launch", `{"name":"XTerm","creates_new_instance":true}`)
}

func TestAppListsCoverLookingAndTouching(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	secret := a.probe("secret")
	a.do("window_manage", `{"action":"move","x":20,"y":40}`)
	a.probe("public")
	a.do("window_manage", `{"action":"move","x":700,"y":40}`)
	corners := a.do("screen_observe", `{"window":"screen"}`).numbers(`"secret".* at \((\d+),(\d+)\)-\((\d+),(\d+)\)`)
	area := image.Rect(corners[0], corners[1], corners[2], corners[3])

	a.configure(instant + "  allowedApps: [Public]\n")
	desk.Eventually(t, "the list to apply", func() bool { return a.try("screen_zoom", `{"window":"secret"}`).Refused })
	for tool, arguments := range map[string]string{
		"screen_observe": `{"window":"secret"}`,
		"screen_zoom":    fmt.Sprintf(`{"window_id":%d}`, secret.seen.window()),
		"screen_read":    fmt.Sprintf(`{"element":%d}`, secret.seen.element(`text "Notes"`)),
		"computer_click": fmt.Sprintf(`{"element":%d}`, secret.seen.element(`button "Count"`)),
		"computer_move":  fmt.Sprintf(`{"window":"screen","x":%d,"y":%d}`, area.Min.X+50, area.Min.Y+50),
		"computer_key":   `{"window":"secret","key":"a"}`,
		"computer_wait":  `{"window":"secret","text":"Count"}`,
		"window_manage":  `{"window":"secret","action":"close"}`,
		"app_launch":     `{"name":"galculator"}`,
	} {
		a.refused("app_not_allowed", tool, "%s", arguments)
	}
	a.do("app_list", `{"installed":true}`).has(`"public"`, "hidden").lacks("secret", "alculator")

	screen := a.do("screen_observe", `{"window":"screen"}`).lacks("secret").image()
	inner := area.Inset(8) // JPEG rings at the edges
	for y := inner.Min.Y; y < inner.Max.Y; y++ {
		for x := inner.Min.X; x < inner.Max.X; x++ {
			if b := brightness(screen, x, y); b < 120 || b > 136 {
				t.Fatalf("the hidden window shows at %d,%d", x, y)
			}
		}
	}
	a.do("computer_click", `{"window":"public","label":"Count"}`).has("count 1")
	secret.never("clicked")
}

func TestStopHaltsABatchUntilResume(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	const count = `{"action":"click","label":"Count"}`
	var call sync.WaitGroup
	call.Go(func() {
		r, err := a.send(t.Context(), "computer_batch", `{"steps":[%s,{"action":"wait","ms":40000},%[1]s]}`, count)
		if err != nil || !strings.HasPrefix(r.Text, "stopped: ") {
			t.Errorf("got %q, %v", r.Text, err)
		}
	})
	p.said("clicked Count", 1)
	a.owner("stop")
	call.Wait()
	a.refused("stopped", "computer_click", `{"label":"Count"}`)
	a.refused("stopped", "app_launch", `{"name":"galculator"}`)
	a.do("screen_observe", `{}`).has(`"count 1"`)
	a.owner("resume")
	a.do("computer_click", `{"label":"Count"}`)
	p.said("clicked Count", 2)
}

func TestAnEditorIsNotOpenedOnTheSettings(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	settings := filepath.Join(a.home, "config.yaml")
	a.refused("app_not_allowed", "app_launch", `{"name":"mousepad","open":%s}`, js(settings))
	a.refused("app_not_allowed", "app_launch", `{"name":"mousepad","open":%s}`, js("file://"+settings))
}
