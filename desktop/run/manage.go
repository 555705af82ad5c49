package run

import (
	"context"
	"image"

	"deskhand/desktop/plan"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

func (r *runner) manage(ctx context.Context, m step.Manage) (plan.Result, error) {
	w, err := r.scope.ChooseToWatch(ctx, m.Window)
	if err != nil {
		return plan.Result{}, err
	}
	if w.ID == platform.WholeScreen {
		return plan.Result{}, refusal.New(refusal.InvalidArgument, "name a window, not the screen. %s", r.view.WindowList())
	}
	r.scope.Use(w)
	s, err := r.view.Scene(ctx, w.ID)
	if err != nil {
		return plan.Result{}, err
	}
	p := r.resolver.Plan(s, safety.Action{Verb: safety.Manage, Detail: string(m.Action)}, plan.Input{Manage: &m})
	p.Expect.OpensWindow = m.Action == step.CloseWindow
	if _, err := r.execute(ctx, p); err != nil {
		return plan.Result{}, err
	}
	// The window manager has the last word, so the result is what it did, not what was asked.
	now, open := r.view.Window(w.ID)
	if open && !reached(m, s.Window, now) {
		return plan.Result{}, refusal.New(refusal.Unavailable, "the window manager declined to %s the window. It is: %s", m.Action, words.WindowPlace(now))
	}
	return plan.Result{Window: now, NoWindow: !open}, nil
}

// reached reports whether a window is in the state asked for. Places and sizes are often
// adjusted, by minimum sizes and character grids, so any change counts, and the answer states them.
func reached(asked step.Manage, before, w platform.Window) bool {
	ignored := func(want *image.Point, was, is image.Point) bool { return want != nil && is != *want && is == was }
	switch asked.Action {
	case step.FocusWindow:
		return w.State != platform.Minimized
	case step.MinimizeWindow:
		return w.State == platform.Minimized && !w.Elsewhere
	case step.MaximizeWindow:
		return w.State == platform.Maximized
	default:
		return !ignored(asked.Place, before.Bounds.Min, w.Bounds.Min) && !ignored(asked.Size, before.Bounds.Size(), w.Bounds.Size())
	}
}
