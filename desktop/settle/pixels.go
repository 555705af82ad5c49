package settle

import (
	"context"
	"image"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/platform"
)

// compareWithPixels looks for a change that no element shows.
func (w *Watch) compareWithPixels(ctx context.Context, o *plan.Outcome) {
	v := w.scope.View
	now, _ := v.Window(w.before.Window.ID)
	if w.before.Window.ID == platform.WholeScreen {
		now = w.before.Window
	}
	if w.pixels == nil || !v.IsOpen(w.before.Key()) || !v.Allowed(now) {
		return
	}
	after, err := v.Capture(ctx, now)
	if err != nil {
		return
	}
	defer v.KeepCapture(now.ID, after)
	if o.Changed && !w.scope.OnScreen {
		o.Repainted = w.changedBesideMenus(after)
		return
	}
	o.Repainted = changedArea(w.pixels, after, w.plan.Expect.Highlights)
	o.Highlighted = o.Repainted.Empty() && !changedArea(w.pixels, after, nil).Empty()
	o.Changed = o.Changed || !o.Repainted.Empty()
}

// changedBesideMenus compares what the pop-ups did not cover, without the menus that were lit,
// or a control that is lit now that the pointer is left on it.
func (w *Watch) changedBesideMenus(after *image.RGBA) image.Rectangle {
	var ignored []image.Rectangle
	for _, popup := range w.before.Window.Popups {
		ignored = append(ignored, popup.Bounds)
	}
	for _, e := range w.before.Elements {
		if scene.IsMenuPart(e) || e.State.Has(platform.Expanded) || scene.Acts(e) && w.plan.Area.Overlaps(e.Bounds) {
			ignored = append(ignored, e.Bounds.Inset(-animationSlack))
		}
	}
	content := w.before.Window.Content()
	return changedArea(session.Crop(w.pixels, content), session.Crop(after, content), ignored)
}

// caretWidth is the most that a blinking text caret covers, in pixels, also at double scale.
const caretWidth = 4

// changedArea bounds the pixels that differ outside the ignored areas. A caret is no change.
func changedArea(before, after *image.RGBA, ignored []image.Rectangle) image.Rectangle {
	if before.Rect != after.Rect {
		return after.Rect
	}
	var changed image.Rectangle
	for _, area := range scene.Subtract([]image.Rectangle{after.Rect}, ignored) {
		changed = changed.Union(platform.Repainted(before, after, area))
	}
	if changed.Dx() <= caretWidth && changed.Dy() <= scene.FirstLine {
		return image.Rectangle{}
	}
	return changed
}
