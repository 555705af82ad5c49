//go:build linux

package x11

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/platform/sprite"
	"deskhand/test/desk"
)

// seen is the screen as a person sees it, by way of another program.
func (r *rig) seen(t *testing.T) image.Image {
	t.Helper()
	img, err := png.Decode(strings.NewReader(r.Output(t, "sh", "-c", "xwd -root -silent | convert xwd:- -quality 10 png24:-")))
	must(t, err)
	return img
}

func TestCursorShowsToAPersonOnly(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{Size: image.Pt(400, 300)})
	another := connect(t, r.Desk)
	app, w := r.coloured(t, "red", image.Rect(50, 50, 250, 250))
	app.eval(t, "set clicks 0; bind .c <1> {incr clicks}")
	whole := r.whole(t)
	var clean *image.RGBA
	desk.Eventually(t, "a still screen", func() bool {
		last := clean
		clean = r.capture(t, whole)
		return last != nil && bytes.Equal(last.Pix, clean.Pix)
	})
	changes, err := r.Screen.Watch(t.Context(), whole)
	must(t, err)

	tip, body := image.Pt(190, 100), image.Pt(195, 113) // the arrow hangs over the window's edge
	shows := func(p image.Point) bool {
		onScreen := p.Add(w.Bounds.Min)
		return r.seen(t).At(onScreen.X, onScreen.Y) != clean.At(onScreen.X, onScreen.Y)
	}
	desk.Eventually(t, "the cursor", func() bool { r.Cursor.Move(w, tip); return shows(body) })
	unseenBy := func(viewer *rig) {
		t.Helper()
		if !bytes.Equal(viewer.capture(t, whole).Pix, clean.Pix) {
			t.Fatal("the cursor is in a capture of the screen")
		}
	}
	for step := range 20 {
		r.Cursor.Move(w, tip.Sub(image.Pt(19-step, 0)))
		r.Cursor.Pulse()
		unseenBy(r)
	}
	if got := drain(changes); len(got) > 0 {
		t.Errorf("the cursor was reported as %v", got)
	}
	desk.Eventually(t, "the cursor", func() bool { r.Cursor.Move(w, tip); return shows(body) })
	unseenBy(another)
	filled(t, r.capture(t, w), w.Content(), red)
	if windows := another.windows(t); len(windows) != 1 || len(windows[0].Popups) > 0 || !windows[0].Focused {
		t.Errorf("the windows are %+v", windows)
	}
	if id, err := r.Screen.WindowAt(t.Context(), w, body); err != nil || id != w.ID {
		t.Errorf("under the cursor is window %d (%v)", id, err)
	}
	click(t, r.Input, w, body, platform.LeftButton)
	reads(t, func() string { return app.eval(t, "set clicks") }, "1")

	// xwd fails if a window goes while it looks.
	desk.Eventually(t, "the cursor's window to go", func() bool {
		s, err := r.d.readScene()
		must(t, err)
		return !slices.ContainsFunc(s.surfaces, func(f *surface) bool { return f.role == overlay })
	})
	desk.Eventually(t, "the cursor to go", func() bool { return !shows(body) })
}

func TestSpriteTurnsAndPulses(t *testing.T) {
	still := sprite.Draw(0, 1)
	if bytes.Equal(still.Pix, sprite.Draw(sprite.Period/4, 1).Pix) {
		t.Error("the colours do not move")
	}
	if outline(still)[0].Y < sprite.Size/2-2 || outline(sprite.Draw(0, 0.5))[0].Y > sprite.Size/4 {
		t.Error("there should be a ring above the tip during a pulse, and only then")
	}
}
