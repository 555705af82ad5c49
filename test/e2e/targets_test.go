//go:build linux

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"deskhand/test/desk"
)

func TestActionsAnswerWithTheDifference(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	p.tell("spin|spinner")

	want := fmt.Sprintf("clicked [%d] button \"Count\" in probe\n~ [%d] label \"count 1\"", p.seen.element(`button "Count"`), p.seen.element(`label "count 0"`))
	if got := a.do("computer_click", `{"label":"Count"}`); !strings.HasPrefix(got.Text, want) || strings.Count(got.Text, "\n") != 1 {
		t.Errorf("want just:\n%s\ngot:\n%s", want, got.Text)
	}
	p.said("clicked Count", 1)

	opened := a.do("computer_click", `{"label":"Greet"}`).has("opened", `"Question"`, `label "Say hello?"`, `button "OK"`)
	a.do("computer_click", `{"element":%d}`, opened.element(`button "OK"`)).has(`closed probe "Question"`, `current window: probe "probe"`)
	p.said("answered OK", 1)
	a.do("computer_click", `{"label":"Count"}`).has(`"count 2"`)
}

func TestNoEffectIsNotPassedOffAsOne(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	a.do("computer_click", `{"label":"Idle"}`)
	a.do("computer_click", `{"label":"Idle"}`).has("no visible change")
	p.said("clicked Idle", 2)

	locked := p.seen.has(`button "Locked" disabled`).place(`button "Locked"`)
	a.refused("disabled", "computer_click", `{"label":"Locked"}`)
	a.refused("disabled", "computer_click", `{"x":%d,"y":%d}`, locked.X, locked.Y)
	a.refused("text_mismatch", "computer_type", `{"label":"Short","text":"abcdef"}`).has(`holds "abc"`)
}

func TestElementsAreResolvedLive(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")

	p.tell("move|Wander|120")
	a.do("computer_click", `{"element":%d}`, p.seen.element(`button "Wander"`))
	p.said("clicked Wander", 1)

	p.tell("relabel|Idle|Launch")
	a.refused("stale_element", "computer_click", `{"element":%d}`, p.seen.element(`button "Idle"`)).has(`button "Idle" is now button "Launch"`)
	p.tell("destroy|Payload")
	a.refused("stale_element", "computer_click", `{"element":%d}`, p.seen.element(`button "Payload"`)).has("is gone", `- [`)
	p.never("clicked Launch")
	a.refused("not_found", "computer_click", `{"element":9999}`)

	p.tell("press|Greet")
	desk.Eventually(t, "the dialog", func() bool { return strings.Contains(a.do("app_list", `{}`).Text, "Question") })
	a.refused("covered", "computer_click", `{"element":%d}`, p.seen.element(`button "Count"`)).has("modal dialog", `"Question"`)
	p.never("clicked Count")
}

func TestWhatIsScrolledAwayIsFoundAndBroughtIntoView(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	p.seen.lacks(`"Row 50"`)
	found := a.do("screen_observe", `{"query":"row 50"}`).has(`button "Row 50" offscreen`)
	a.do("computer_click", `{"element":%d}`, found.element(`button "Row 50"`)).has(`+ [`)
	p.said("clicked Row 50", 1)
	a.do("computer_click", `{"label":"Row 5"}`)
	p.said("clicked Row 5", 1)
	a.do("computer_scroll", `{"label":"Row 5","amount":200}`).has(`button "Row 60"`)
	a.do("screen_observe", `{}`).has(`"Row 60"`).lacks(`"Row 5"`)
}

func TestLabels(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	if twins := a.refused("ambiguous", "computer_click", `{"label":"Twin"}`); strings.Count(twins.Text, `button "Twin" @`) != 2 {
		t.Errorf("want both candidates: %s", twins.Text)
	}
	a.refused("not_found", "computer_click", `{"label":"Cuont"}`).has(`button "Count"`)
	a.refused("not_found", "computer_click", `{"label":"Open"}`).has("computer_menu")
	a.do("computer_click", `{"label":"format c"}`)
	p.said("clicked Format Cells", 1)
	p.never("clicked Twin")

	for _, answer := range []reply{p.seen, a.do("screen_read", `{}`)} {
		answer.has("Forged").lacks("\n[99]", "hunter2")
	}
}

func TestMenusAndDropDowns(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	a.do("computer_menu", `{"path":["File","Recent","Second"]}`)
	p.said("chose Second", 1)
	a.do("computer_menu", `{"path":["Colour","Blue"]}`).has("Blue")
	p.said("colour Blue", 1)
	a.refused("not_found", "computer_menu", `{"path":["File","Print"]}`).has(`"Open"`, `"Recent"`)
	// The failed path left no menu open to swallow this.
	a.do("computer_click", `{"label":"Count"}`)
	p.said("clicked Count", 1)

	before := a.do("screen_observe", `{"mode":"native"}`)
	menu := a.do("computer_right_click", `{"label":"Notes"}`).has(`menuitem "Select All"`)
	if os.Getenv("DESKHAND_DESK") == "kde" {
		menu.has("without OpenGL") // so there is no image to look in
		return
	}
	at := menu.place(`menuitem "Select All"`)
	if shown := menu.image(); !at.In(shown.Bounds()) || sameAround(before.image(), shown, at) {
		t.Errorf("the menu's item at %v is not in the image", at)
	}
}

func TestBatch(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	const count = `{"action":"click","label":"Count"}`

	a.refused("invalid_argument", "computer_batch", `{"steps":[%s,{"action":"key","key":"entr"}]}`, count).has("step 2", `"enter"`, "No step was run")
	a.refused("invalid_argument", "computer_batch", `{"steps":[%s,{"action":"click","text":"x"}]}`, count).has("step 2")
	a.refused("invalid_argument", "computer_batch", `{"steps":[%s%s]}`, strings.Repeat(count+",", 50), count).has("at most 50")
	p.never("clicked Count")

	a.refused("disabled", "computer_batch", `{"steps":[%s,{"action":"click","label":"Locked"},%[1]s]}`, count).has("step 2 of 3", "1 step done", `"count 1"`)
	p.said("clicked Count", 1)

	a.do("computer_batch", `{"steps":[{"action":"click","label":"Greet"},{"action":"click","label":"Cancel"},
		{"action":"type","label":"Name","text":"Ada"},{"action":"click","label":"Later"},{"action":"wait","text":"finished"}]}`).has(`value="Ada"`, `label "finished"`)
	p.said("answered Cancel", 1)
}

func TestWait(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	a.probe("probe")
	if got := a.do("computer_wait", `{"ms":20}`).Text; got != "waited 20 ms" {
		t.Errorf("got %q", got)
	}
	a.refused("timeout", "computer_wait", `{"text":"finished","ms":200}`)
	a.do("computer_click", `{"label":"Later"}`)
	a.do("computer_wait", `{"gone":"count 0","ms":600000}`).has("is gone")
	a.do("screen_observe", `{}`).has(`label "finished"`)
	a.do("computer_wait", `{"gone":"finished","window":"misspelt"}`).has("no such window")
}

func TestSnapshotsExpire(t *testing.T) {
	t.Parallel()
	a := start(t, options{Settings: instant + "  ttlMs: 1500\n"})
	p := runProbe(t, a.desktop, "probe")
	for tool, arguments := range map[string]string{
		"computer_click": `{"x":5,"y":5}`, "computer_double_click": `{"element":1}`, "computer_right_click": `{"label":"Count"}`,
		"computer_type": `{"text":"a"}`, "computer_key": `{"key":"a"}`, "computer_scroll": `{}`, "computer_drag": `{"from_x":1,"from_y":1,"to_x":9,"to_y":9}`,
	} {
		a.refused("no_snapshot", tool, "%s", arguments)
	}
	a.observeWhen("probe", "Count")
	p.tell("relabel|Idle|Fresh")
	a.do("computer_wait", `{"ms":1600}`)
	a.refused("snapshot_expired", "computer_key", `{"key":"a"}`).has(`button "Fresh"`)
	p.never("key ")
	// The refusal carried the state, so no observe is needed.
	a.do("computer_click", `{"label":"Count"}`)
}

func TestTyping(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	const foreign = "你好世界 こんにちは 한국어 é😀🎉 ok"
	a.do("computer_type", `{"label":"User","text":%s}`, js(foreign))
	p.said(`text User "`+foreign+`"`, 1)
	p.said(fmt.Sprint("key ", int('k')), 1) // short text comes as keys

	a.do("computer_type", `{"label":"Name","text":"one"}`)
	a.do("computer_type", `{"label":"User","text":"!"}`)
	p.said(`text User "`+foreign+`!"`, 1)
	a.do("computer_type", `{"label":"User","text":"new","replace":true}`)
	p.said(`text User "new"`, 1)
	a.do("computer_type", `{"text":"","replace":true}`).has(`text "User" value=""`)
	a.refused("invalid_argument", "computer_type", `{"text":""}`)

	a.do("clipboard", `{"text":"mine"}`)
	long := strings.Repeat("línea 中\n\t", 200) + "end"
	a.do("computer_type", `{"label":"Notes","text":%s}`, js(long))
	p.said("text Notes "+js(long), 1)
	a.do("screen_read", `{"element":%d}`, p.seen.element(`text "Notes"`)).has("| línea 中\n| \tlínea", "\tend")
	if kept := a.desktop.Output(t, "xclip", "-o", "-selection", "clipboard"); kept != "mine" {
		t.Errorf("the clipboard holds %q", kept)
	}

	a.do("computer_type", `{"label":"Name","text":"two"}`)
	a.do("computer_key", `{"key":"BackSpace","repeat":4}`)
	p.said(`text Name "on"`, 2)
	a.do("computer_key", `{"key":"TAB"}`).has(`focus: [`, `button "Delete"`)
}

func TestCopyFromOneAppToAnother(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	a.do("app_launch", `{"name":"org.xfce.mousepad"}`)
	a.do("computer_batch", `{"steps":[{"action":"type","text":"carried → 过去"},{"action":"key","key":"ctrl+a"},{"action":"key","key":"ctrl+c"},
		{"action":"click","window":"probe","label":"User"},{"action":"key","key":"ctrl+v"}]}`).has("in probe")
	p.said(`text User "carried → 过去"`, 1)
	a.do("clipboard", `{}`).has("| carried → 过去")
}

func TestWindowManage(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	info := func() string { return a.desktop.Output(t, "xwininfo", "-id", fmt.Sprint(p.seen.window())) }
	for _, step := range []struct{ arguments, truth string }{
		{`"action":"move","x":200,"y":60`, "Absolute upper-left X:  200"},
		{`"action":"resize","width":700,"height":650`, "Width: 700"},
		{`"action":"maximise"`, "Width: 1280"},
		{`"action":"minimize"`, "IsUnMapped"},
		{`"action":"focus"`, "IsViewable"},
	} {
		a.do("window_manage", `{%s}`, step.arguments)
		if got := info(); !strings.Contains(got, step.truth) {
			t.Fatalf("after %s, want %q:\n%s", step.arguments, step.truth, got)
		}
	}
	a.do("window_manage", `{"action":"close"}`).has("closed probe")
	desk.Eventually(t, "the probe ending", p.Exited)
}
