//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/test/desk"
)

// meddle has a second client do step over and over, until stop is called. Like a real mouse, it
// is heard while the server is grabbed.
func (r *rig) meddle(t *testing.T, every time.Duration, step func(other *Display, n int)) (stop func()) {
	t.Helper()
	other := connect(t, r.Desk).d
	must(t, xtest.GrabControlChecked(other.conn, true).Check())
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for n := 0; wait.Sleep(ctx, every) == nil && other.roundTrip() == nil; n++ {
			step(other, n)
		}
	})
	stop = func() { cancel(); running.Wait(); _ = other.roundTrip() }
	t.Cleanup(stop)
	return stop
}

func TestClicksLandWhereTheyAreAimed(t *testing.T) {
	t.Parallel()
	for name, o := range map[string]desk.Options{"openbox": {}, "no window manager": {NoWindowManager: true}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, o)
			app, w := r.coloured(t, "red", image.Rect(100, 100, 500, 400))
			app.eval(t, "bind .c <1> {lappend got down%x,%y}; bind .c <ButtonRelease-1> {lappend got up%x,%y}")
			for name, step := range map[string]func(*Display, int){
				"a moving mouse":      func(d *Display, _ int) { xtest.FakeInput(d.conn, xproto.MotionNotify, 1, 0, 0, 2, 1, 0) },
				"an absolute pointer": func(d *Display, _ int) { d.fakeMotion(image.Pt(400, 300)) },
				"a warp":              func(d *Display, _ int) { xproto.WarpPointer(d.conn, 0, d.root, 0, 0, 0, 0, 400, 300) },
			} {
				const clicks = 60
				app.eval(t, "set got {}")
				stop := r.meddle(t, 0, step)
				for range clicks {
					click(t, r.Input, w, image.Pt(30, 40), platform.LeftButton)
				}
				stop()
				must(t, r.d.awaitRead(t.Context(), w))
				if got := app.eval(t, "set got") + " "; got != strings.Repeat("down30,40 up30,40 ", clicks) {
					t.Errorf("with %s, the window got %s", name, got)
				}
			}
		})
	}
}

func TestAWindowThatComesAndGoesGetsNoClick(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true})
	app, w := r.coloured(t, "red", image.Rect(100, 100, 500, 400))
	app.eval(t, "set got 0; bind .c <1> {incr got}")
	cover := r.startTk(t, `wm title . cover; wm geometry . 200x200+100+100; set got 0; bind . <1> {incr got}
		proc flicker {now next} {$now .; after 2 flicker $next $now}; flicker raise lower`)
	sent, refusals := 0, 0
	desk.Eventually(t, "both outcomes, many times", func() bool {
		for range 20 {
			if err := r.Input.Click(t.Context(), w, image.Pt(30, 40), platform.LeftButton, 1); err == nil {
				sent++
			} else {
				refused(t, err, platform.ErrInterrupted)
				refusals++
			}
		}
		return min(sent, refusals) >= 40
	})
	reads(t, func() string { return app.eval(t, "set got") }, fmt.Sprint(sent))
	if got := cover.eval(t, "set got"); got != "0" {
		t.Errorf("the other window got %s clicks", got)
	}
}

func TestTheServerIsNeverLeftGrabbed(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true})
	acted := false
	// While the check lasts, this connection is as silent as that of a stopped process.
	err := r.d.exclusively(t.Context(), func() error { r.Output(t, "xdotool", "getmouselocation"); return nil }, func() { acted = true })
	if refused(t, err, platform.ErrInterrupted); acted {
		t.Error("input went out on a check that was out of date")
	}
}

func TestGrabsDecideWhoGetsInput(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	app, w := r.coloured(t, "red", image.Rect(100, 100, 400, 400))
	app.eval(t, "set got {}; bind . <Key> {append got %A}; bind .c <1> {append got click}")
	ctx, p := t.Context(), image.Pt(20, 20)
	allRefused := func(r *rig) {
		t.Helper()
		refused(t, r.Input.Click(ctx, w, p, platform.LeftButton, 1), platform.ErrInterrupted)
		refused(t, r.Input.Press(ctx, w, platform.Chord{Key: "x"}), platform.ErrInterrupted)
		refused(t, r.Input.Paste(ctx, w, "x"), platform.ErrInterrupted)
	}

	// A locker with no window leaves the focus where it was.
	locker := connect(t, r.Desk).d
	must(t, second(xproto.GrabKeyboard(locker.conn, false, locker.root, 0, 1, 1).Reply()))
	must(t, second(xproto.GrabPointer(locker.conn, false, locker.root, 0, 1, 1, 0, 0, 0).Reply()))
	allRefused(r)
	allRefused(connect(t, r.Desk))
	must(t, locker.Close())

	r.startEditor(t, "3", "editor")
	editor := r.front(t, "editor")
	must(t, r.Screen.SetBounds(ctx, editor, image.Rect(600, 100, 900, 300)))
	editor = r.titled(t, "editor")
	click(t, r.Input, editor, p, platform.RightButton)
	r.await(t, "another application's menu", func(w platform.Window) bool { return len(w.Popups) == 1 })
	allRefused(r)
	r.press(t, editor, 0, platform.KeyDown)
	r.press(t, editor, 0, platform.KeyEscape)
	r.await(t, "the menu to close", func(w platform.Window) bool { return w.ID == editor.ID && len(w.Popups) == 0 })

	// A grab by the window itself, with no pop-up, also holds for the next process.
	w = r.front(t, "red")
	app.eval(t, "grab -global .")
	must(t, second(r.Input.Type(ctx, w, "own ")))
	must(t, r.d.Close())
	click(t, connect(t, r.Desk).Input, w, p, platform.LeftButton)
	reads(t, func() string { return app.eval(t, "set got") }, "own click")
}

func TestKeysReachAMenuThatHasNoFocus(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	_, focused := r.coloured(t, "red", image.Rect(300, 300, 400, 400))
	panel := connect(t, r.Desk).d
	id, err := xproto.NewWindowId(panel.conn)
	must(t, err)
	xproto.CreateWindow(panel.conn, 0, id, panel.root, 20, 20, 100, 100, 0, xproto.WindowClassInputOutput, 0, xproto.CwOverrideRedirect, []uint32{1})
	xproto.MapWindow(panel.conn, id)
	menu := r.await(t, "the menu", func(w platform.Window) bool { return w.Kind == platform.PopupWindow })
	escape := platform.Chord{Key: platform.KeyEscape}
	refused(t, r.Input.Press(t.Context(), menu, escape), platform.ErrInterrupted)

	keys, stop := expect(panel, func(xproto.KeyPressEvent) bool { return true })
	defer stop()
	must(t, second(xproto.GrabKeyboard(panel.conn, false, id, 0, 1, 1).Reply()))
	refused(t, r.Input.Press(t.Context(), focused, escape), platform.ErrInterrupted)
	must(t, r.Input.Press(t.Context(), menu, escape))
	must(t, r.Input.Press(t.Context(), r.whole(t), escape))
	must(t, second(panel.now(t.Context())))
	if len(keys) != 2 {
		t.Errorf("the menu got %d keys, want 2", len(keys))
	}
}

func TestKeysFollowThePointerWithoutAManager(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true})
	xev := r.Run(t, "stdbuf", "-oL", "xev", "-event", "keyboard")
	w := r.titled(t, "Event Tester")
	refused(t, r.Input.Press(t.Context(), w, platform.Chord{Key: "x"}), platform.ErrInterrupted)
	must(t, r.Input.Move(t.Context(), w, image.Pt(100, 100)))
	r.press(t, w, 0, "y")
	desk.Eventually(t, "the key", func() bool { return strings.Contains(xev.Output(), `"y"`) })
}

type typed struct {
	sent int
	err  error
}

func (r *rig) startTyping(t *testing.T, w platform.Window, text string) <-chan typed {
	done := make(chan typed, 1)
	go func() {
		sent, err := r.Input.Type(t.Context(), w, text)
		done <- typed{sent, err}
	}()
	return done
}

func TestTypingStopsWithinAKey(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	thief, thiefWindow := r.coloured(t, "blue", image.Rect(900, 100, 1000, 200))
	thief.eval(t, "bind . <Key> {incr got}")
	editor := r.startEditor(t, "3", "slow", "0.005")
	steal := func() { r.Output(t, "xdotool", "windowactivate", fmt.Sprint(thiefWindow.ID)) }
	for _, c := range []struct {
		name, text string
		whole      bool
		interrupt  func()
	}{
		{"another window activates", "some words ", false, steal},
		{"lent keycodes", "é文 ", false, steal},
		{"the whole screen", "some words ", true, steal},
		{"a person presses a key", "some words ", false, func() { r.Output(t, "xdotool", "key", "F9") }},
	} {
		w, text := r.front(t, "slow"), strings.Repeat(c.text, 1000)
		r.press(t, w, platform.Ctrl, "a")
		r.press(t, w, 0, platform.KeyDelete)
		reads(t, editor.Text, "")
		thief.eval(t, "set got 0")
		target := w
		if c.whole {
			target = r.whole(t)
		}
		done := r.startTyping(t, target, text)
		desk.Eventually(t, "the first keys", func() bool { return len(editor.Text()) > 4 })
		c.interrupt()
		result := <-done
		must(t, r.d.awaitRead(t.Context(), w))
		got, stray := editor.Text(), thief.eval(t, "set got")
		rest, isPrefix := strings.CutPrefix(text[:result.sent], got)
		if !errors.Is(result.err, platform.ErrInterrupted) || !isPrefix || fmt.Sprint(len([]rune(rest))) != stray || len([]rune(rest)) > 1 {
			t.Errorf("%s: sent %d bytes (%v); the editor has %q, and %s keys went astray", c.name, result.sent, result.err, got, stray)
		}
		r.noKeyIsDown(t)
	}
}

func TestTypingStopsAtTheApplicationsOwnDialog(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	app := r.Run(t, "/usr/bin/python3", "testdata/asker.py")
	sent, err := r.Input.Type(t.Context(), r.front(t, "asker"), "a few words with spaces between them")
	refused(t, err, platform.ErrInterrupted)
	must(t, r.d.awaitRead(t.Context(), r.titled(t, "question")))
	if strings.Count(app.Output(), "key\n") > 1 || sent > 6 {
		t.Errorf("%d keys were sent, and the dialog says %q", sent, app.Output())
	}
}
