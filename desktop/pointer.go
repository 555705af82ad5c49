package desktop

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"deskhand/platform"
	"deskhand/refusal"
	"deskhand/safety"
)

// Move hovers over a target.
type Move struct{ Target }

// Check implements Step.
func (m Move) Check() error { return m.require() }

func (m Move) do(ctx context.Context, r *run) (string, error) {
	how := approach{hover: true}
	sp, err := r.locate(ctx, m.Target, how, isOperable)
	if err != nil {
		return "", err
	}
	if err := r.uncover(ctx, sp); err != nil {
		return "", err
	}
	err = r.perform(ctx, sp.scene, stroke{action: safety.Action{Verb: safety.Hover}, send: func(ctx context.Context, h hands) error {
		_, err := r.glide(ctx, h, sp, how)
		return err
	}})
	return fmt.Sprintf("moved to %s in %s", sp.words, appName(sp.window)), err
}

// Scroll turns the wheel over a target, or over the window's main pane.
type Scroll struct {
	Target
	Direction Direction
	Amount    int
}

// Direction is up, down, left or right.
type Direction string

var wheel = map[Direction]image.Point{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}

// Check implements Step.
func (s Scroll) Check() error {
	if _, ok := wheel[s.Direction]; !ok {
		return refusal.New(refusal.InvalidArgument, "direction must be up, down, left or right")
	}
	return nil
}

func (s Scroll) do(ctx context.Context, r *run) (string, error) {
	how := approach{hover: true}
	sp, err := r.locate(ctx, s.Target, how, isPane)
	if err != nil {
		return "", err
	}
	where := sp.words + " in "
	if s.empty() {
		sp.point, sp.words, where = sp.mainPane(), "the middle of the window", ""
	}
	if _, err := r.aim(ctx, sp, how); err != nil {
		return "", err
	}
	notches := wheel[s.Direction].Mul(s.Amount)
	err = r.perform(ctx, sp.scene, stroke{action: safety.Action{Verb: safety.Scroll}, send: func(ctx context.Context, h hands) error {
		return within(ctx, func(ctx context.Context) error { return h.input.Scroll(ctx, notches.X, notches.Y) })
	}})
	return fmt.Sprintf("scrolled %s %d in %s%s", s.Direction, s.Amount, where, appName(sp.window)), err
}

// mainPane gives a point that scrolls what a person would mean: an open menu, else the
// largest pane, and not on a control whose value the wheel would change.
func (s *scene) mainPane() image.Point {
	if len(s.window.Popups) > 0 {
		return centre(s.window.Popups[0].Bounds)
	}
	pane := s.window.Content()
	if panes := filter(s.Elements, func(e platform.Element) bool { return isPane(e) || e.State.Has(platform.Multiline) }); len(panes) > 0 {
		pane = slices.MaxFunc(panes, func(a, b platform.Element) int { return area(a.Bounds) - area(b.Bounds) }).Bounds
	}
	dials := filter(s.Elements, hasRole(platform.Slider, platform.Spinner, platform.Combobox))
	for p := centre(pane); p.X > pane.Min.X; p.X -= pointSize {
		if !slices.ContainsFunc(dials, func(e platform.Element) bool { return p.In(e.Bounds) }) {
			return p
		}
	}
	return centre(pane)
}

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
		if err := h.input.Button(ctx, platform.LeftButton, true, 1); err != nil {
			return err
		}
		// Straight, since a drag may be drawing; in several steps, since one jump starts no drag.
		if err := h.travel(ctx, from, arc(from.point, end, max(int(d.Duration/glideStep), 8), 0)); err != nil {
			return err
		}
		if err := sleep(ctx, dropPause); err != nil {
			return err
		}
		return h.input.Button(ctx, platform.LeftButton, false, 1)
	}})
	return fmt.Sprintf("dragged from %s to %s in %s", from.words, to.words, appName(to.window)), err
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
		err = r.guard.Authorize(ctx, safety.Action{Verb: safety.Drag, App: appOf(to.window)})
	}
	return action, err
}
