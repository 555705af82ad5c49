package desktop

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Drag presses at one target and releases at another.
type Drag struct {
	From, To Target
	Duration time.Duration
}

// dropPause lets the place under the pointer accept a drop, which takes a round of messages.
const dropPause = 80 * time.Millisecond

// Check implements Step.
func (d Drag) Check() error {
	if d.From.empty() || d.To.empty() {
		return refusal.New(refusal.InvalidArgument, "a drag needs both ends. Give from_element or from_x and from_y, and to_element or to_x and to_y")
	}
	return nil
}

func (d Drag) do(ctx context.Context, r *run) (string, error) {
	if d.To.Element == 0 && d.From.Element != 0 && d.To.Window == "" {
		w, err := r.windowOf(ctx, d.From.Element)
		if err != nil {
			return "", err
		}
		d.To.Window = fmt.Sprint(w.ID)
	}
	to, err := r.locate(ctx, d.To, approach{hover: true}, isOperable)
	if err != nil {
		return "", err
	}
	from, err := r.locate(ctx, d.From, approach{}, isOperable)
	if err != nil {
		return "", err
	}
	if _, err := r.aim(ctx, from, approach{}); err != nil {
		return "", err
	}
	if to, err = r.dropSpot(ctx, to); err != nil {
		return "", err
	}
	action, err := r.dragAction(ctx, from, to)
	if err != nil {
		return "", err
	}
	end := to.point.Add(to.window.Bounds.Min).Sub(from.window.Bounds.Min)
	err = r.perform(ctx, from.scene, stroke{action: action, send: func(ctx context.Context, h hands) error {
		if err := h.input.Button(ctx, from.window, from.point, platform.LeftButton, true); err != nil {
			return err
		}
		if err := d.carry(ctx, r, h, from, end); err != nil {
			// The release is certain to come, so it must be where it drops nothing.
			return cmp.Or(err, h.travel(context.WithoutCancel(ctx), from, []image.Point{from.point}))
		}
		return h.input.Button(ctx, from.window, end, platform.LeftButton, false)
	}})
	return fmt.Sprintf("dragged from %s to %s in %s", from.words, to.words, appName(to.window)), err
}

// carry takes the pressed pointer to the end of the drag, ready to let go.
func (d Drag) carry(ctx context.Context, r *run, h hands, from spot, end image.Point) error {
	// Straight, since a drag may be drawing; in several steps, since one jump starts no drag.
	if err := h.travel(ctx, from, arc(from.point, end, max(int(d.Duration/glideStep), 8), 0)); err != nil {
		return err
	}
	if err := sleep(ctx, dropPause); err != nil {
		return err
	}
	return r.checkDrop(ctx, from, end)
}

// dropSpot checks that the end of a drag is still in view, now that its start has been raised and scrolled to.
func (r *run) dropSpot(ctx context.Context, to spot) (spot, error) {
	var err error
	if to.scene, err = r.sceneOf(ctx, to.window.ID); err != nil {
		return to, err
	}
	inView := true
	if to.element != nil && !isOCR(to.element.Ref) {
		*to.element, inView = to.scene.element(to.element.Ref)
		to.point = centre(to.element.Bounds)
	}
	id, err := r.windowAt(ctx, to.window, to.point)
	if err == nil && (id != to.window.ID || !inView) {
		err = refusal.New(refusal.Covered, "the end of the drag, %s, is not in view while its start is. Scroll, or move the windows apart with window_manage", to.words)
	}
	return to, err
}

// checkDrop refuses to let go over a menu that the press opened: the guard has not seen its items.
func (r *run) checkDrop(ctx context.Context, from spot, end image.Point) error {
	if err := cmp.Or(r.sync(ctx, from.window), r.refresh(ctx)); err != nil {
		return err
	}
	w, _ := r.window(from.window.ID)
	if !from.hasTree || !slices.ContainsFunc(w.Popups, func(p platform.Popup) bool { return end.In(p.Bounds) && !slices.Contains(from.window.Popups, p) }) {
		return nil
	}
	s, err := r.sceneOf(ctx, w.ID)
	if err == nil && (s.Incomplete != "" || slices.ContainsFunc(s.Elements, s.inPopup)) {
		err = refusal.New(refusal.InvalidArgument, "the press opened a menu, so the drag was called off. Pick from a menu with computer_menu or computer_click")
	}
	return err
}

// dragAction counts both ends: a press and release on a button is a click, and so is a
// release on a menu item.
func (r *run) dragAction(ctx context.Context, from, to spot) (safety.Action, error) {
	start, err := r.hitAt(ctx, from)
	if err != nil {
		return safety.Action{}, err
	}
	end, err := r.hitAt(ctx, to)
	if err != nil {
		return safety.Action{}, err
	}
	action := safety.Action{Verb: safety.Drag, Controls: slices.Concat(start.controls, end.controls), Unverified: start.blind || end.blind}
	if action.Unverified {
		action.Detail = at(from.point) + " to " + at(to.point)
	}
	if to.window.ID != from.window.ID {
		err = r.guard.Authorize(ctx, safety.Action{Verb: safety.Drag, App: appOf(to.window), Reach: safety.Reach{Certainty: safety.Known}})
	}
	return action, err
}
