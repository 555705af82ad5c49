//go:build linux

package wayland

import (
	"context"
	"image"
	"slices"
	"sync"

	"deskhand/platform"
	"deskhand/platform/linux/atspi"
)

// outlines adds what sway does not tell, from the applications' own elements: which windows are
// dialogs, and where the pop-ups are.
type outlines struct {
	mu    sync.Mutex
	known map[platform.WindowID]atspi.Outline
	// rightClick is where the last press was, if it was of the right button.
	rightClick *image.Point
}

// pressed notes a press. One in an open pop-up did not open that.
func (o *outlines) pressed(f *surface, p image.Point, right bool) {
	if f != nil && o.inPopup(f, p) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.rightClick = nil; right {
		o.rightClick = &p
	}
}

// complete fills windows in. Only the focused one can have a pop-up, so the rest are asked once.
func (o *outlines) complete(ctx context.Context, tree *atspi.Tree, s *scene, windows []platform.Window) {
	o.mu.Lock()
	before, click := o.known, o.rightClick
	o.mu.Unlock()
	known := map[platform.WindowID]atspi.Outline{}
	for i := range windows {
		w := &windows[i]
		outline, seen := before[w.ID]
		if outline.Popups = nil; w.Focused || !seen && !s.find(w.ID).Tiled {
			f := s.find(w.ID)
			anchor := atspi.Anchor{Room: f.Monitor.Sub(f.Content.Min)}
			if click != nil {
				anchor.RightClick = new(click.Sub(f.Content.Min))
			}
			if now, err := tree.Outline(ctx, *w, anchor); err == nil {
				outline = now
			}
		}
		if !w.Focused {
			outline.Popups = nil
		}
		known[w.ID], w.Popups, w.Modal = outline, outline.Popups, outline.Modal
		if outline.Dialog {
			w.Kind = platform.DialogWindow
		}
	}
	// A dialog is taken to belong to the window that its process opened last before it.
	for i := range windows {
		w := &windows[i]
		for _, other := range windows {
			if w.Kind == platform.DialogWindow && s.find(w.ID).Parent == platform.WholeScreen && other.PID == w.PID && other.ID < w.ID {
				w.Owner = max(w.Owner, other.ID)
			}
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.known = known
}

// inPopup reports whether p is in a pop-up that f had when it was last listed.
func (o *outlines) inPopup(f *surface, p image.Point) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.ContainsFunc(o.known[f.ID].Popups, func(popup platform.Popup) bool { return p.Sub(f.Content.Min).In(popup.Bounds) })
}
