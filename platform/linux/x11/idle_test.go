//go:build linux

package x11

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"deskhand/platform"
	"deskhand/test/desk"
)

func (r *rig) idle(t *testing.T) time.Duration {
	t.Helper()
	idle, err := r.Input.Idle(t.Context())
	must(t, err)
	return idle
}

// age moves the last use into the past, in place of a wait.
func (r *rig) age(t *testing.T) {
	t.Helper()
	r.idle(t)
	r.d.activity.mu.Lock()
	defer r.d.activity.mu.Unlock()
	r.d.activity.used = time.Now().Add(-longAgo)
}

func TestIdle(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	app, w := r.coloured(t, "red", image.Rect(100, 100, 400, 400))
	ctx, p := t.Context(), image.Pt(20, 20)
	inUse := func(r *rig, what string, want bool) {
		t.Helper()
		if idle := r.idle(t); idle < time.Minute != want {
			t.Errorf("after %s, the idle time is %v", what, idle)
		}
	}

	r.age(t)
	must(t, r.Input.Move(ctx, w, image.Pt(5000, 5000)))
	click(t, r.Input, w, p, platform.LeftButton)
	must(t, r.Input.Scroll(ctx, w, p, 1, 1))
	must(t, second(r.Input.Type(ctx, w, "Ours é")))
	must(t, r.Input.Hold(ctx, platform.Shift, true))
	must(t, r.Input.Button(ctx, w, p, platform.LeftButton, true))
	inUse(r, "our own input", false)
	must(t, r.Input.Release())
	inUse(r, "our own release", false)
	inUse(connect(t, r.Desk), "an earlier process's input", false)

	for _, command := range []string{"key a", "click 1", "click 4", "mousemove 200 200", "mousemove_relative 3 3"} {
		r.age(t)
		r.Output(t, "sh", "-c", "xdotool "+command)
		inUse(r, command, true)
	}
	for _, hold := range [][2]string{{"keydown shift", "keyup shift"}, {"mousedown 1", "mouseup 1"}} {
		r.Output(t, "sh", "-c", "xdotool "+hold[0])
		if idle := r.idle(t); idle != 0 {
			t.Errorf("after %s, the idle time is %v", hold[0], idle)
		}
		r.Output(t, "sh", "-c", "xdotool "+hold[1])
	}

	// A button stops clicks while it is held, but not for ever.
	r.Output(t, "xdotool", "mousedown", "1")
	refused(t, r.Input.Click(ctx, w, p, platform.LeftButton, 1), platform.ErrInterrupted)
	r.age(t)
	inUse(r, "a button was abandoned", false)
	app.eval(t, "set got 0; bind .c <1> {incr got}")
	click(t, r.Input, w, p, platform.LeftButton)
	reads(t, func() string { return app.eval(t, "set got") }, "1")

	tablet := connect(t, r.Desk).d
	report := func() { tablet.fakeMotion(image.Pt(300, 300)); must(t, tablet.roundTrip()) }
	desk.Eventually(t, "a repeated position not to count", func() bool {
		report()
		r.age(t)
		must(t, r.Input.Move(ctx, w, p))
		report()
		return r.idle(t) > time.Minute
	})
	nudge := func() { must(t, xtest.FakeInputChecked(tablet.conn, xproto.MotionNotify, 1, 0, 0, 2, 0, 0).Check()) }
	nudge()
	r.age(t)
	nudge()
	inUse(r, "a steady movement", true)
}

// die ends the connection as a killed process does, and returns once the server has noticed.
func (r *rig) die(t *testing.T, witness *rig) {
	t.Helper()
	r.d.wire.Close()
	desk.Eventually(t, "the connection to end", func() bool { return witness.d.selectionOwner(r.d.atoms.loan) != r.d.own })
}

// The keeper waits for this process to end, so here it is the next back end that gives things back.
func TestTheNextProcessGivesBackALoan(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	ctx := t.Context()
	app := r.Run(t, "/usr/bin/python3", "testdata/dragger.py")
	w := r.front(t, "dragger")
	dying := connect(t, r.Desk)
	must(t, dying.Input.Hold(ctx, platform.Ctrl, true))
	must(t, dying.Input.Button(ctx, w, image.Pt(100, 100), platform.LeftButton, true))
	x := 100
	desk.Eventually(t, "the drag to reach the bin", func() bool {
		x = min(x+40, 300) + 1 - x%2
		must(t, dying.Input.Move(ctx, w, image.Pt(x, 100)))
		return strings.Contains(app.Output(), "over")
	})
	dying.die(t, r)
	connect(t, r.Desk).noKeyIsDown(t)
	desk.Eventually(t, "the drag to end", func() bool { return strings.Contains(app.Output(), "ended") })
	if said := app.Output(); strings.Contains(said, "dropped") || strings.Contains(said, "clicked") {
		t.Errorf("the application says %q", said)
	}

	editor := r.startEditor(t, "3", "slow", "0.02")
	w = r.front(t, "slow")
	r.press(t, w, 0, platform.KeyCapsLock)
	before := r.keyboardState(t)
	dying = connect(t, r.Desk)
	done := dying.startTyping(t, w, strings.Repeat(poem, 20))
	desk.Eventually(t, "the first keys", func() bool { return editor.Text() != "" })
	dying.die(t, r)
	refused(t, (<-done).err, platform.ErrDisconnected)
	if r.keyboardState(t) == before {
		t.Fatal("nothing was on loan")
	}
	r.idle(t) // one that was open already does it too
	if r.keyboardState(t) != before {
		t.Error("the keymap or the locks were not put back")
	}
}
