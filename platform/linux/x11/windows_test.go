//go:build linux

package x11

import (
	"context"
	"image"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/linux/virtual"
	"deskhand/test/desk"
)

func TestWindowsOutliveTheirManager(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true})
	manager := r.Run(t, "openbox")
	desk.Eventually(t, "openbox", func() bool { return r.d.managerOffers(r.d.atoms.state) })
	editor := r.startEditor(t, "3", "survivor")
	r.front(t, "survivor")
	eyes := r.Run(t, "xeyes") // it sets no _NET_WM_PID, and never asks for the keyboard
	if w := r.front(t, "xeyes"); w.PID != eyes.PID || w.App != "xeyes" || !w.Focused {
		t.Errorf("xeyes, pid %d, is listed as %+v", eyes.PID, w)
	}

	manager.Kill()
	w := r.await(t, "the window without its frame", func(w platform.Window) bool { return w.Title == "survivor" && w.Frame == w.Bounds })
	if stale := r.Output(t, "xprop", "-root", "_NET_CLIENT_LIST"); !strings.Contains(stale, "0x") {
		t.Fatalf("the manager left no stale list: %s", stale)
	}
	eyes.Kill()
	r.Run(t, "xlogo")
	r.titled(t, "xlogo")
	desk.Eventually(t, "two windows", func() bool { return len(r.windows(t)) == 2 })
	must(t, r.Screen.Activate(t.Context(), w))
	must(t, second(r.Input.Type(t.Context(), w, "still here")))
	reads(t, editor.Text, "still here")
	refused(t, r.Screen.SetState(t.Context(), w, platform.Maximized), platform.ErrUnsupported)
}

func TestFrozenManager(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	app, other := r.coloured(t, "red", image.Rect(600, 300, 800, 500))
	app.eval(t, "set clicks 0; bind .c <1> {incr clicks}")
	editor := r.startEditor(t, "3", "editor")
	w := r.front(t, "editor")
	thaw := freeze(t, r.Desktop.PID(virtual.WindowManager))

	must(t, r.Screen.Activate(t.Context(), r.titled(t, "editor")))
	must(t, second(r.Input.Type(t.Context(), w, "keys")))
	reads(t, editor.Text, "keys")
	must(t, r.Input.Move(t.Context(), other, image.Pt(190, 190)))
	refused(t, r.Input.Button(t.Context(), other, image.Pt(190, 190), platform.LeftButton, true), platform.ErrFrozen)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	refused(t, r.Screen.Activate(ctx, other), context.DeadlineExceeded)

	thaw()
	must(t, r.Screen.Activate(t.Context(), other))
	click(t, r.Input, other, image.Pt(190, 190), platform.LeftButton)
	must(t, r.d.awaitRead(t.Context(), other))
	if clicks := app.eval(t, "set clicks"); clicks != "1" {
		t.Errorf("the window had %s clicks, want only the one made after the thaw", clicks)
	}
}

func TestPIDFromAnotherMachineIsNotTrusted(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true})
	logo := r.Run(t, "xlogo")
	id := strconv.Itoa(int(r.titled(t, "xlogo").ID))
	r.Output(t, "xprop", "-id", id, "-f", "_NET_WM_PID", "32c", "-set", "_NET_WM_PID", "1")
	if w := r.titled(t, "xlogo"); w.PID != logo.PID {
		t.Errorf("a false claim gave pid %d, want %d", w.PID, logo.PID)
	}
	r.Output(t, "xprop", "-id", id, "-f", "WM_CLIENT_MACHINE", "8s", "-set", "WM_CLIENT_MACHINE", "elsewhere.example")
	if w := r.titled(t, "xlogo"); w.PID != 0 || w.App != "xlogo" {
		t.Errorf("a forwarded window is listed as %+v", w)
	}
}

func TestPopupsTooltipsAndDialogs(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	r.coloured(t, "lime", image.Rect(20, 40, 700, 600))
	app, _ := r.coloured(t, "red", image.Rect(200, 200, 400, 400))
	const bare = "proc bare {w type place} {toplevel $w -bg blue; wm overrideredirect $w 1; wm attributes $w -type $type; wm geometry $w $place}; "
	app.eval(t, bare+"bare .menu popup_menu 100x80+150+350; bare .tip tooltip 50x20+300+250")
	r.startTk(t, bare+"wm withdraw .; bare .alone normal 90x90+800+100")

	alone := r.await(t, "the ownerless pop-up", func(w platform.Window) bool { return w.Kind == platform.PopupWindow })
	w := r.await(t, "the menu", func(w platform.Window) bool { return len(w.Popups) > 0 })
	menu := image.Rect(-50, 150, 50, 230)
	if len(r.windows(t)) != 3 || w.Title != "red" || len(w.Popups) != 1 || w.Popups[0].Bounds != menu || alone.Bounds != image.Rect(800, 100, 890, 190) {
		t.Fatalf("the windows are %+v", r.windows(t))
	}
	img := r.capture(t, w)
	filled(t, img, menu, blue)
	filled(t, img, image.Rect(0, 0, 200, 150), red) // where the tooltip is, too
	filled(t, img, image.Rect(-50, 0, 0, 150), platform.Filler)
	for p, want := range map[image.Point]platform.WindowID{{-40, 220}: w.ID, {110, 60}: w.ID, {610, -90}: alone.ID, {900, 500}: platform.WholeScreen, {-900, 0}: platform.WholeScreen} {
		if got, err := r.Screen.WindowAt(t.Context(), w, p); err != nil || got != want {
			t.Errorf("at %v is window %d (%v), want %d", p, got, err, want)
		}
	}
}

func TestGTKMenuAndModalDialog(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	r.Run(t, "mousepad", "--disable-server")
	w := r.front(t, "Mousepad")
	click(t, r.Input, w, w.Bounds.Size().Div(2), platform.RightButton)
	r.await(t, "the context menu", func(now platform.Window) bool { return now.ID == w.ID && len(now.Popups) == 1 && now.Focused })
	r.press(t, w, 0, platform.KeyEscape)
	r.await(t, "the menu to close", func(now platform.Window) bool { return now.ID == w.ID && len(now.Popups) == 0 })

	r.press(t, w, platform.Ctrl|platform.Shift, "s")
	dialog := r.await(t, "the dialog", func(now platform.Window) bool { return now.Modal && now.Focused })
	if dialog.Kind != platform.DialogWindow || dialog.Owner != w.ID || dialog.PID != w.PID {
		t.Errorf("the dialog is listed as %+v", dialog)
	}
	refused(t, r.Screen.Activate(t.Context(), w), platform.ErrCovered)
}

func TestFrameLeavesOutAClientSideShadow(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true})
	_, w := r.coloured(t, "red", image.Rect(100, 100, 400, 300))
	r.Output(t, "xprop", "-id", strconv.Itoa(int(w.ID)), "-f", "_GTK_FRAME_EXTENTS", "32c", "-set", "_GTK_FRAME_EXTENTS", "10,20,30,40")
	if now := r.titled(t, "red"); now.Bounds != w.Bounds || now.Frame != image.Rect(110, 130, 380, 260) {
		t.Errorf("the bounds are %v and the frame %v", now.Bounds, now.Frame)
	}
}

// drain gives the changes that have been reported, once none has come for a while.
func drain(changes <-chan platform.Change) (all []platform.Change) {
	for {
		select {
		case c := <-changes:
			all = append(all, c)
		case <-time.After(200 * time.Millisecond):
			return all
		}
	}
}

func TestWatchReportsOnlyItsOwnWindow(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	app, w := r.coloured(t, "red", image.Rect(100, 100, 300, 300))
	other, _ := r.coloured(t, "blue", image.Rect(80, 80, 400, 400))
	r.capture(t, w) // returns once it has drawn what was covered
	app.eval(t, "")
	changes, err := r.Screen.Watch(t.Context(), w)
	must(t, err)
	everything, err := r.Screen.Watch(t.Context(), r.whole(t))
	must(t, err)
	sees := func(changes <-chan platform.Change, kind platform.ChangeKind, area image.Rectangle) {
		t.Helper()
		desk.Eventually(t, "a change at "+area.String(), func() bool {
			return slices.ContainsFunc(drain(changes), func(c platform.Change) bool {
				return c.Kind == kind && area.In(c.Area) && c.Area.In(area.Inset(-8))
			})
		})
	}

	other.eval(t, ".c create rectangle 10 10 20 20 -fill black; toplevel .tip; wm overrideredirect .tip 1; wm attributes .tip -type tooltip")
	sees(everything, platform.PixelsChanged, image.Rect(90, 90, 100, 100))
	if got := drain(changes); len(got) > 0 {
		t.Errorf("another window's drawing was reported: %v", got)
	}
	app.eval(t, ".c create rectangle 50 60 70 80 -fill black")
	sees(changes, platform.PixelsChanged, image.Rect(50, 60, 70, 80))
	app.eval(t, "toplevel .m; wm overrideredirect .m 1; wm geometry .m 100x100+500+100; pack [canvas .m.c]")
	sees(changes, platform.WindowsChanged, image.Rectangle{})
	app.eval(t, ".m.c create rectangle 10 10 30 30 -fill black")
	sees(changes, platform.PixelsChanged, image.Rect(410, 10, 430, 30))
}

func TestSyncWithFrozenSilentAndClosingApplications(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	r.Run(t, "xlogo")
	refused(t, r.Screen.Sync(t.Context(), r.titled(t, "xlogo")), platform.ErrUnsupported)
	editor := r.startEditor(t, "3", "editor")
	w := r.titled(t, "editor")
	freeze(t, editor.PID)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	refused(t, r.Screen.Sync(ctx, w), platform.ErrFrozen)
	time.AfterFunc(50*time.Millisecond, func() { _ = syscall.Kill(editor.PID, syscall.SIGKILL) })
	refused(t, r.Screen.Sync(t.Context(), w), platform.ErrGone)
}

func TestAFrameIsNeverListed(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	app, owner := r.coloured(t, "red", image.Rect(100, 100, 400, 400))
	app.eval(t, "toplevel .d; wm title .d wizard; wm transient .d .")
	r.titled(t, "wizard")
	// This is how things stand between the manager's showing a frame and its listing the window.
	xproto.ChangeProperty(r.d.conn, xproto.PropModeReplace, r.d.root, r.d.atoms.clientList, xproto.AtomWindow, 32, 1, words(uint32(owner.ID)))
	if all := r.windows(t); len(all) != 2 || all[0].Title != "wizard" || all[0].Kind != platform.DialogWindow || all[0].Owner != owner.ID {
		t.Errorf("before the manager lists the dialog, the windows are %+v", all)
	}

	// A frame outlasts its window for as long as the manager is busy.
	freeze(t, r.Desktop.PID(virtual.WindowManager))
	app.eval(t, "destroy .d")
	if all := r.windows(t); len(all) != 1 || all[0].ID != owner.ID {
		t.Errorf("before the manager removes the frame, the windows are %+v", all)
	}
}
