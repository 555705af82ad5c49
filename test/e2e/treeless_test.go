//go:build linux

package e2e

import (
	"path/filepath"
	"testing"

	"deskhand/test/desk"
)

func (a *agent) tkForm() *probe {
	a.t.Helper()
	p := &probe{t: a.t, Process: a.desktop.Run(a.t, "wish", must(filepath.Abs("testdata/form.tcl")))}
	p.seen = a.observeWhen("Order form", `"Save order"`)
	return p
}

func TestTkAppByItsTextAlone(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.tkForm()
	p.seen.has("no accessibility tree", "OCR").image()

	seen := a.do("screen_observe", `{"mode":"vision"}`)
	if seen.JPEG != nil {
		t.Error("a text-only model was sent an image")
	}
	a.do("computer_type", `{"label":"your name here","text":"Grace Hopper","replace":true}`).has("unverified", "Grace Hopper")
	a.do("computer_type", `{"label":"Town","text":"Oslo"}`)
	p.said("town Oslo", 1)
	a.do("computer_click", `{"element":%d}`, seen.element(`label "Save order"`))
	a.do("computer_wait", `{"text":"Thank you","ms":30000}`)
	p.said("sent Grace Hopper", 1)
	a.do("screen_read", `{}`).has("Thank you")
	a.do("screen_observe", `{"mode":"vision","marks":true}`).image()
}

func TestDangerWordsApplyToPixels(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.tkForm()
	at := p.seen.place(`label "Delete account"`)
	a.refused("approval_required", "computer_click", `{"label":"Delete account"}`)
	// Beside the words, but on the button.
	held := a.refused("approval_required", "computer_click", `{"x":%d,"y":%d}`, at.X-85, at.Y)
	if p.times("deleted") != 0 {
		t.Fatal("the button was pressed")
	}
	a.approve(held.approval())
	a.do("computer_click", `{"x":%d,"y":%d}`, at.X-85, at.Y)
	p.said("deleted", 1)

	a.configure(instant + "  unverifiedInput: deny\n")
	desk.Eventually(t, "the setting to apply", func() bool { return a.try("computer_key", `{"key":"end"}`).Refused })
	a.refused("approval_denied", "computer_type", `{"text":"x"}`)
}

func TestWithoutTesseractThereIsStillTheImage(t *testing.T) {
	t.Parallel()
	a := start(t, options{Env: []string{"PATH=" + t.TempDir()}})
	a.desktop.Run(t, "wish", must(filepath.Abs("testdata/form.tcl")))
	a.observeWhen("Order form", "tesseract").image()
}

func TestBackgroundFillsInACoveredWindow(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	x := a.xev("1270x770+0+0")
	a.do("computer_click", `{"x":900,"y":500}`)
	person := func() string {
		return a.desktop.Output(t, "xdotool", "getmouselocation", "getwindowfocus") + a.desktop.Output(t, "xprop", "-root", "_NET_CLIENT_LIST_STACKING")
	}
	before := person()

	a.do("computer_type", `{"window":"probe","label":"User","text":"quietly 静","delivery":"background"}`).has(`value="quietly 静"`)
	a.do("computer_click", `{"label":"Count","delivery":"background"}`).has(`"count 1"`)
	p.said(`text User "quietly 静"`, 1)
	p.said("clicked Count", 1)
	a.refused("unavailable", "computer_click", `{"label":"Idle","delivery":"background"}`).has("no effect was seen")
	a.refused("approval_required", "computer_click", `{"label":"Delete","delivery":"background"}`)
	a.refused("password_field", "computer_type", `{"label":"Secret","text":"x","delivery":"background"}`)

	// xev is plain white, so anything dark is the covered window's own text.
	own, at := a.do("screen_observe", `{"window":"probe","mode":"native"}`).image(), p.seen.place(`button "Format Cells"`)
	darkest, lightest := 255, 0
	for dx := -30; dx < 30; dx++ {
		darkest, lightest = min(darkest, brightness(own, at.X+dx, at.Y)), max(lightest, brightness(own, at.X+dx, at.Y))
	}
	if darkest > 140 || lightest < 200 {
		t.Errorf("the capture is not the covered window's: from %d to %d", darkest, lightest)
	}
	if after := person(); after != before || len(x.events("Key")) > 0 {
		t.Errorf("the person was disturbed:\n%s\n%s", before, after)
	}
}
