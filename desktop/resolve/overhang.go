package resolve

import (
	"context"
	"errors"
	"image"

	"deskhand/desktop/scene"
	"deskhand/platform"
)

// slideIn moves a window that hangs over the screen's edge, or under a panel, until the target is in
// the open. GTK's file chooser can open taller than a small screen, with its buttons below the edge.
func (r *Resolver) slideIn(ctx context.Context, t Target) (_ Target, moved bool, err error) {
	w := t.Scene.Window
	// A pop-up stays where it is, so afterwards a point could be in it, or no longer be.
	inDoubt := len(w.Popups) > 0 && (t.Element == nil || scene.IsOCR(t.Element.Ref) || t.Scene.InPopup(*t.Element))
	if inDoubt || w.State != platform.Restored || !t.Point.In(w.Content()) || r.view.Guard.CheckTool("window_manage") != nil {
		return t, false, nil
	}
	screen, err := r.view.ByID(ctx, platform.WholeScreen)
	if err != nil {
		return t, false, err
	}
	area, at, frame := workArea(screen.Bounds, r.view.Windows), t.Point.Add(w.Bounds.Min), w.Frame.Union(w.Bounds)
	by := image.Pt(shift(at.X, frame.Min.X, frame.Max.X, area.Min.X, area.Max.X), shift(at.Y, frame.Min.Y, frame.Max.Y, area.Min.Y, area.Max.Y))
	if by == (image.Point{}) {
		return t, false, nil
	}
	if err = r.stage.Slide(ctx, w, by); errors.Is(err, platform.ErrUnsupported) {
		return t, false, nil
	}
	if err != nil {
		return t, false, err
	}
	s, err := r.view.Scene(ctx, w.ID)
	if err != nil {
		return t, false, err
	}
	// A window manager that also resized the window has moved what is in it.
	moved = s.Key() == t.Scene.Key() && s.Window.Bounds.Size() == w.Bounds.Size()
	t.Scene = s
	return t, moved, nil
}

// shift says how far to move a window along one axis, so that a point of it comes between low and high.
// The window's own edge comes in too, unless that would take the point past the middle.
func shift(at, windowLow, windowHigh, low, high int) int {
	toMiddle := (low+high)/2 - at
	switch {
	case at >= high:
		return max(high-windowHigh, toMiddle)
	case at < low:
		return min(low-windowLow, toMiddle)
	}
	return 0
}

// workArea is the screen without the panels along its edges.
func workArea(screen image.Rectangle, windows []platform.Window) image.Rectangle {
	// Anything thicker than this part of the screen is the desktop itself.
	const thickest = 4
	area := screen
	for _, w := range windows {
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
