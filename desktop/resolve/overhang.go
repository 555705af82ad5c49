package resolve

import (
	"context"
	"errors"
	"image"
	"slices"

	"deskhand/desktop/scene"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// slideIn moves a window that hangs over the screen's edge, or under a panel, until the target and some
// more of its points are in the open. GTK's file chooser can open taller than a small screen, with its
// buttons below the edge. It reports whether the target is worth another try.
func (r *Resolver) slideIn(ctx context.Context, t Target, more ...image.Point) (_ Target, moved bool, err error) {
	w, needed := t.Scene.Window, pixel(t.Point)
	for _, p := range more {
		needed = needed.Union(pixel(p))
	}
	// A pop-up stays where it is, so afterwards a point could be in it, or no longer be.
	inDoubt := len(w.Popups) > 0 && (t.Element == nil || scene.IsOCR(t.Element.Ref) || t.Scene.InPopup(*t.Element))
	if inDoubt || !scene.IsAppWindow(w) || w.State != platform.Restored || !needed.In(w.Content()) || !r.mayMoveWindows() {
		return t, false, nil
	}
	screen, err := r.view.ByID(ctx, platform.WholeScreen)
	if err != nil {
		return t, false, unlessUnsupported(err)
	}
	by := shift(needed.Add(w.Bounds.Min), w.Frame.Union(w.Bounds), workArea(screen.Bounds, r.view.Windows, w.ID))
	if by == (image.Point{}) {
		return t, false, nil
	}
	if err := r.stage.Slide(ctx, w, by); err != nil {
		return t, false, unlessUnsupported(err)
	}
	s, err := r.view.Scene(ctx, w.ID)
	if err != nil {
		return t, false, err
	}
	if s.Key() != t.Scene.Key() || s.Window.Bounds.Size() != w.Bounds.Size() {
		return t, false, refusal.New(refusal.SnapshotExpired, "the window changed size as it was moved onto the screen, so nothing was sent. Call again")
	}
	t.Scene = s
	return t, true, nil
}

func pixel(p image.Point) image.Rectangle { return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))} }

func (r *Resolver) mayMoveWindows() bool { return r.view.Guard.CheckTool("window_manage") == nil }

// moveAdvice is the next step for a point of w that stays out of reach.
func (r *Resolver) moveAdvice(w platform.Window) string {
	switch {
	case !r.mayMoveWindows():
		return "Use the keyboard, or ask the user to move the window"
	case w.State == platform.Maximized:
		return "Restore the window with window_manage, and move it"
	}
	return "Move the window with window_manage"
}

// readyDrag brings all of a drag's way onto the screen, where the windows can be moved so. The pointer
// stops at the screen's edge, so a corner beyond it would be cut.
func (r *Resolver) readyDrag(ctx context.Context, from, to Target, via []image.Point) (_ Target, err error) {
	more := via
	if to.Scene.Key() == from.Scene.Key() {
		more = append([]image.Point{to.Point}, via...)
	} else if _, _, err = r.slideIn(ctx, to); err != nil {
		return from, err
	}
	if from, _, err = r.slideIn(ctx, from, more...); err != nil || len(via) == 0 {
		return from, err
	}
	screen, err := r.view.ByID(ctx, platform.WholeScreen)
	w := from.Scene.Window
	if i := slices.IndexFunc(via, func(p image.Point) bool { return !p.Add(w.Bounds.Min).In(screen.Bounds) }); err == nil && i >= 0 {
		err = refusal.New(refusal.Covered, "point %d of via is off the screen, so nothing was sent. %s", i+1, r.moveAdvice(w))
	}
	return from, unlessUnsupported(err)
}

// unlessUnsupported drops the error of a desktop that cannot place its windows, or say where they are.
func unlessUnsupported(err error) error {
	if errors.Is(err, platform.ErrUnsupported) {
		return nil
	}
	return err
}

// shift says how far to move a window so that the part which is needed lies in area, if it fits there.
// The window's own edge comes in too, unless that would take the part past the middle.
func shift(needed, window, area image.Rectangle) (by image.Point) {
	if needed.Dx() > area.Dx() || needed.Dy() > area.Dy() {
		return by
	}
	toMiddle := area.Min.Add(area.Size().Sub(needed.Size()).Div(2)).Sub(needed.Min)
	if needed.Max.X > area.Max.X {
		by.X = max(area.Max.X-window.Max.X, toMiddle.X)
	} else if needed.Min.X < area.Min.X {
		by.X = min(area.Min.X-window.Min.X, toMiddle.X)
	}
	if needed.Max.Y > area.Max.Y {
		by.Y = max(area.Max.Y-window.Max.Y, toMiddle.Y)
	} else if needed.Min.Y < area.Min.Y {
		by.Y = min(area.Min.Y-window.Min.Y, toMiddle.Y)
	}
	return by
}

// workArea is the screen without those panels along its edges that lie over a window.
func workArea(screen image.Rectangle, windows []platform.Window, under platform.WindowID) image.Rectangle {
	// Anything thicker than this part of the screen is the desktop itself.
	const thickest = 4
	area := screen
	for _, w := range windows {
		if w.ID == under {
			break
		}
		if w.Kind != platform.ShellWindow || w.State == platform.Minimized {
			continue
		}
		b := w.Bounds
		lying, standing := b.Dx() > b.Dy() && b.Dy() < screen.Dy()/thickest, b.Dy() > b.Dx() && b.Dx() < screen.Dx()/thickest
		switch {
		case lying && b.Min.Y <= screen.Min.Y:
			area.Min.Y = max(area.Min.Y, b.Max.Y)
		case lying && b.Max.Y >= screen.Max.Y:
			area.Max.Y = min(area.Max.Y, b.Min.Y)
		case standing && b.Min.X <= screen.Min.X:
			area.Min.X = max(area.Min.X, b.Max.X)
		case standing && b.Max.X >= screen.Max.X:
			area.Max.X = min(area.Max.X, b.Min.X)
		}
	}
	return area
}
