//go:build linux

package x11

import (
	"image"
	"regexp"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

// buttonEvents gives xev's report of presses and releases, one a line.
func buttonEvents(xev *desk.Process) (events string) {
	pattern := regexp.MustCompile(`Button(\w+) event, .* synthetic (\w+),.*\n.* time \d+, (\(.*?\)).*\n +state (\w+), button (\d+)`)
	for _, m := range pattern.FindAllStringSubmatch(xev.Output(), -1) {
		events += strings.Join(m[1:], " ") + "\n"
	}
	return events
}

func TestPointerEventsAreReal(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	xev := r.Run(t, "stdbuf", "-oL", "xev", "-event", "button")
	w, ctx := r.front(t, "Event Tester"), t.Context()
	click(t, r.Input, w, image.Pt(100, 110), platform.MiddleButton)
	must(t, r.Input.Scroll(ctx, w, image.Pt(100, 110), -1, 1))
	r.Output(t, "xmodmap", "-e", "pointer = 3 2 1") // left-handed
	must(t, r.Input.Hold(ctx, platform.Ctrl|platform.Shift, true))
	must(t, r.Input.Button(ctx, w, image.Pt(100, 110), platform.LeftButton, true))
	must(t, r.Input.Move(ctx, w, image.Pt(150, 120)))
	must(t, r.d.Close())
	reads(t, func() string { return buttonEvents(xev) }, `Press NO (100,110) 0x0 2
Release NO (100,110) 0x200 2
Press NO (100,110) 0x0 5
Release NO (100,110) 0x1000 5
Press NO (100,110) 0x0 6
Release NO (100,110) 0x0 6
Press NO (100,110) 0x5 1
Release NO (100,110) 0x100 1
`)
	connect(t, r.Desk).noKeyIsDown(t)
}

func TestChordsOnOtherLayouts(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	app, w := r.coloured(t, "red", image.Rect(100, 100, 300, 300))
	app.eval(t, `bind . <Key> {if {![regexp {_[LR]$|^ISO_} %K]} {lappend keys %K/[expr {%s & 0x4d}]}}`)
	for _, c := range []struct {
		setup string
		chord platform.Chord
		want  string
	}{
		{"setxkbmap fr", platform.Chord{Modifiers: platform.Ctrl, Key: "a"}, "a/4"},
		{"setxkbmap us", platform.Chord{Modifiers: platform.Ctrl, Key: "+"}, "plus/5"},
		{"setxkbmap us", platform.Chord{Modifiers: platform.Super | platform.Alt, Key: "f5"}, "F5/72"},
		{"setxkbmap us", platform.Chord{Key: "f24"}, "F24/0"},
		{"setxkbmap ru", platform.Chord{Modifiers: platform.Ctrl, Key: "c"}, "c/4"},
		{"setxkbmap ru,us", platform.Chord{Modifiers: platform.Ctrl, Key: "c"}, "c/4"},
		{"setxkbmap us,ru -option grp:ctrl_shift_toggle", platform.Chord{Modifiers: platform.Ctrl | platform.Shift, Key: "s"}, "S/5"},
	} {
		r.Output(t, "sh", "-c", c.setup)
		app.eval(t, "set keys {}")
		must(t, r.Input.Press(t.Context(), w, c.chord))
		reads(t, func() string { return app.eval(t, "set keys") }, c.want)
		if l, err := r.d.readLocks(); err != nil || l != (locks{}) {
			t.Errorf("%v left the locks %+v (%v)", c.chord, l, err)
		}
	}
}

func TestBackgroundFillsInACoveredWindow(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	form := r.startTk(t, `wm title . form; set sent {}; place [entry .e] -x 0 -y 0 -width 200 -height 40
		place [button .b -text OK -command {lappend sent [.e get]}] -x 0 -y 50 -width 200 -height 40; focus .e`)
	must(t, r.Screen.SetBounds(t.Context(), r.front(t, "form"), image.Rect(100, 100, 300, 300)))
	w := r.titled(t, "form")
	_, cover := r.coloured(t, "blue", image.Rect(50, 50, 400, 400))
	must(t, r.Input.Move(t.Context(), cover, image.Pt(300, 300)))

	behind, err := r.Input.Background(w)
	must(t, err)
	click(t, behind, w, image.Pt(20, 20), platform.LeftButton)
	must(t, second(behind.Type(t.Context(), w, "Ten_chars!é")))
	must(t, behind.Press(t.Context(), w, platform.Chord{Modifiers: platform.Ctrl, Key: "h"}))
	click(t, behind, w, image.Pt(20, 70), platform.LeftButton)
	must(t, behind.Release())
	reads(t, func() string { return form.eval(t, "set sent") }, "Ten_chars!")
	if p, err := r.Input.Pointer(t.Context(), cover); err != nil || p != image.Pt(300, 300) {
		t.Errorf("the pointer moved to %v (%v)", p, err)
	}
	if top := r.windows(t)[0]; top.ID != cover.ID || !top.Focused {
		t.Errorf("in front is %+v", top)
	}
}
