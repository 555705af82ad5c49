package desktop

import (
	"context"
	"fmt"
	"image"
	"slices"

	"deskhand/internal/refusal"
	"deskhand/platform"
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
	action := safety.Action{Verb: safety.Scroll}
	// Browsers scroll the page instead.
	if list, ok := first(sp.chainAt(sp.point), hasRole(platform.Combobox)); ok && !sp.inPage(list) {
		chosen, err := r.chosenIn(ctx, sp.scene, list, bySteps(notches.X+notches.Y))
		if err != nil {
			return "", err
		}
		action.Controls = append([]safety.Control{sp.control(list, false)}, chosen...)
	}
	err = r.perform(ctx, sp.scene, stroke{action: action, send: func(ctx context.Context, h hands) error {
		return within(ctx, func(ctx context.Context) error { return h.input.Scroll(ctx, sp.window, sp.point, notches.X, notches.Y) })
	}})
	return fmt.Sprintf("scrolled %s %d in %s%s", s.Direction, s.Amount, where, appName(sp.window)), err
}

// mainPane gives a point that scrolls what a person would mean: an open menu, else the
// largest pane.
func (s *scene) mainPane() image.Point {
	if len(s.window.Popups) > 0 {
		return centre(s.window.Popups[0].Bounds)
	}
	pane := s.window.Content()
	if panes := filter(s.Elements, func(e platform.Element) bool { return isPane(e) || e.State.Has(platform.Multiline) }); len(panes) > 0 {
		pane = slices.MaxFunc(panes, func(a, b platform.Element) int { return area(a.Bounds) - area(b.Bounds) }).Bounds
	}
	return s.clearOfDials(pane)
}

// clearOfDials gives a point of a pane where the wheel changes no control's value.
func (s *scene) clearOfDials(pane image.Rectangle) image.Point {
	dials := filter(s.Elements, hasRole(platform.Slider, platform.Spinner, platform.Combobox))
	for p := centre(pane); p.X > pane.Min.X; p.X -= pointSize {
		if !slices.ContainsFunc(dials, func(e platform.Element) bool { return p.In(e.Bounds) }) {
			return p
		}
	}
	return centre(pane)
}
