//go:build unix

package macos

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/platform"
	"deskhand/platform/sprite"
)

func TestSeveralDisplays(t *testing.T) {
	n := newNotes(t)
	n.screens = append(n.screens, display{id: 2, frame: box(-800, -100, 800, 600), usable: box(-800, -76, 800, 576), scale: 1})
	left := n.window(n.app, "Left", box(-700, -50, 200, 100))
	left.colour = color.RGBA{200, 0, 0, 255}
	ctx, w := t.Context(), n.listed(left)
	same(t, "the window on the plain display", w.Bounds, image.Rect(200, 100, 600, 300))
	same(t, "the window on the Retina display", n.listed(n.win).Bounds, image.Rect(1800, 400, 2600, 1200))

	must(t, n.Input.Move(ctx, w, image.Pt(21, 40)))
	same(t, "the pointer, in points", n.mouse, point{-689.5, -30})
	whole, err := n.Screen.Whole(ctx)
	must(t, err)
	picture, err := n.Screen.Capture(ctx, whole)
	must(t, err)
	same(t, "the whole screen", picture.Rect, image.Rect(0, 0, 4000, 1800))
	same(t, "the window's corner", picture.RGBAAt(200, 100), left.colour)
	same(t, "the other's last pixel", picture.RGBAAt(2599, 1199), n.win.colour)
	same(t, "a place on no display", picture.RGBAAt(0, 1799), platform.Filler)

	must(t, n.Screen.SetState(ctx, w, platform.Maximized))
	same(t, "the maximised frame", left.surface.frame, n.screens[1].usable)
	n.screens = nil
	_, err = n.Screen.Windows(ctx)
	fails(t, "listing with no display", err, platform.ErrDisconnected)
}

func TestWindowAt(t *testing.T) {
	n := newNotes(t)
	cover := n.window(n.launch("Other", "org.example.other"), "Cover", box(400, 400, 300, 300))
	veil := n.show(n.launch("Dock", "com.apple.dock"), kCGDockWindowLevel, box(0, 0, 1200, 800), nil)
	veil.hollow, n.front = true, n.app.pid
	n.file.onPress()
	whole, err := n.Screen.Whole(t.Context())
	must(t, err)
	ours := n.listed(n.win).ID
	for place, want := range map[image.Point]platform.WindowID{
		{300, 300}: ours, {900, 900}: n.listed(cover).ID, {2300, 300}: platform.WholeScreen,
		{100, 10}: ours, // the menu bar
		{100, 60}: ours, // the open menu
	} {
		got, err := n.Screen.WindowAt(t.Context(), whole, place)
		must(t, err)
		same(t, fmt.Sprint("the window at ", place), got, want)
	}
	all, err := n.Screen.Windows(t.Context())
	must(t, err)
	same(t, "the last window", all[len(all)-1].App, "Dock")
}

func TestSheetTakesTheKeys(t *testing.T) {
	n := newNotes(t)
	sheet := n.sheet(n.button("OK", box(350, 440, 80, 20)))
	w, owner := n.listed(sheet), n.listed(n.win)
	if w.Kind != platform.DialogWindow || !w.Modal || w.Owner != owner.ID || !w.Focused || owner.Focused {
		t.Errorf("the sheet is %+v, on %+v", w, owner)
	}
	_, inSheet := lookUp(n.elements(sheet), platform.Button, "OK")
	_, inOwner := lookUp(n.elements(n.win), platform.Button, "OK")
	if !inSheet || inOwner {
		t.Errorf("its button is in the sheet: %v; in the window: %v", inSheet, inOwner)
	}
}

func TestCaptureRefusesRatherThanMisleads(t *testing.T) {
	for name, spoil := range map[string]func(*fakeWindow){
		"black":       func(w *fakeWindow) { w.colour = color.RGBA{A: 255} },
		"transparent": func(w *fakeWindow) { w.colour = color.RGBA{} },
		"private":     func(w *fakeWindow) { w.surface.private = true },
		"minimised":   func(w *fakeWindow) { w.values["AXMinimized"] = flag(true) },
	} {
		n := newNotes(t)
		spoil(n.win)
		_, err := n.Screen.Capture(t.Context(), n.listed(n.win))
		fails(t, "capturing a "+name+" window", err, platform.ErrCovered)
	}
}

func TestCaptureHasTheOpenMenu(t *testing.T) {
	n := newNotes(t)
	n.file.onPress()
	n.stack[0].colour = color.RGBA{0, 200, 0, 255}
	picture, err := n.Screen.Capture(t.Context(), n.listed(n.win))
	must(t, err)
	same(t, "the menu's corner", picture.RGBAAt(-120, -152), n.stack[0].colour)
	same(t, "the gap", picture.RGBAAt(0, -1), platform.Filler)
	same(t, "the window's corner", picture.RGBAAt(0, 0), n.win.colour)
}

func TestMissingPermissions(t *testing.T) {
	n := newNotes(t)
	ctx, w := t.Context(), n.listed(n.win)
	names := func(what string, said any, permission string) {
		t.Helper()
		if !strings.Contains(fmt.Sprint(said), "System Settings > Privacy & Security > "+permission) {
			t.Errorf("%s said %q, and not where to grant %s", what, said, permission)
		}
	}
	n.denied[screenPermission] = true
	_, err := n.Screen.Capture(ctx, w)
	names("a capture", err, "Screen Recording")
	n.element(platform.Button, "Save")

	n.denied[accessibilityPermission] = true
	names("typing", second(n.Input.Type(ctx, w, "a")), "Accessibility")
	names("a click", n.Input.Click(ctx, w, image.Pt(20, 20), platform.LeftButton, 1), "Accessibility")
	names("raising", n.Screen.Activate(ctx, w), "Accessibility")
	r, err := n.Tree.Elements(ctx, n.listed(n.win))
	must(t, err)
	names("a reading", r.Incomplete, "Accessibility")
	same(t, "what the owner was asked for", fmt.Sprint(n.asked), "[Screen Recording Accessibility]")
	again, err := open(n.mac)
	must(t, err)
	if limits := fmt.Sprint(again.Limits); !strings.Contains(limits, "Screen Recording") || !strings.Contains(limits, "Accessibility") {
		t.Errorf("the limits are %s", limits)
	}
}

func TestLockedScreen(t *testing.T) {
	n := newNotes(t)
	w := n.listed(n.win)
	n.locked = true
	fails(t, "typing", second(n.Input.Type(t.Context(), w, "a\n")), platform.ErrCovered)
	same(t, "the number of events", len(n.posted), 0)
}

func TestCursor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNotes(t)
		overlay := func() *rect { return under(n.mac, func() *rect { return n.overlay }) }
		n.Cursor.Move(n.listed(n.win), image.Pt(40, 60))
		synctest.Wait()
		same(t, "the overlay", *overlay(), box(120-sprite.Size/2, 130-sprite.Size/2, sprite.Size, sprite.Size))
		all, err := n.Screen.Windows(t.Context())
		must(t, err)
		same(t, "the number of windows, with the menu bar", len(all), 2)
		time.Sleep(sprite.Linger + 2*sprite.Frame)
		same(t, "the overlay when left alone", overlay(), nil)
	})
}
