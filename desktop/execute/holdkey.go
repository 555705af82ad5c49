package execute

import (
	"cmp"
	"context"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
)

// holdPoll is how often the focus is looked at while a key is down: about once for each repeat.
const holdPoll = 25 * time.Millisecond

// holdKey keeps a chord down, for as long as its repeats go where they were judged to. Run lets go of it.
func (s *sender) holdKey(ctx context.Context, before *scene.Scene, p plan.Plan, o *plan.Outcome) error {
	keys := p.Input.Keys
	if err := noteSent(o, session.DoWithTimeout(ctx, func(ctx context.Context) error { return s.input.KeyDown(ctx, s.window, keys.Chord) })); err != nil {
		return err
	}
	o.Delivered = 1
	began := time.Now()
	// A slow look at the focus must not make the press longer.
	release := time.AfterFunc(keys.Hold, func() { _ = s.input.Release() }) // Run does it again, and reports a failure
	defer release.Stop()
	for {
		if err := wait.Sleep(ctx, min(holdPoll, keys.Hold-time.Since(began))); err != nil || time.Since(began) >= keys.Hold {
			return err
		}
		moved, err := s.keysMoved(ctx, before, p)
		if held := time.Since(began); err != nil || moved && held < keys.Hold {
			return cmp.Or[error](err, refusal.New(refusal.Interrupted,
				"the focus moved or a person took over, so the key was let go after %d ms. Go on from what is there now", held.Milliseconds()))
		}
	}
}

// keysMoved reports whether keys now go elsewhere than a plan's did, or a person wants the keyboard.
func (s *sender) keysMoved(ctx context.Context, before *scene.Scene, p plan.Plan) (bool, error) {
	if idle, err := session.WithTimeout(ctx, s.backend.Input.Idle); err == nil && idle < time.Since(s.began) {
		return true, nil
	}
	if err := s.view.Refresh(ctx); err != nil {
		return false, err
	}
	if other, ok := s.view.KeyboardWindow(); !s.view.IsOpen(p.Window) || ok && other.ID != s.window.ID {
		return true, nil
	}
	if p.Condition.Focus == nil {
		return false, nil
	}
	now, err := s.view.Focused(ctx, before)
	// An arrow takes the focus along the rows of a list.
	alongList := scene.HasRole(platform.Item, platform.Cell, platform.Row)(now) || now.State.Has(platform.Paragraph)
	return now.Ref != p.Condition.Focus.Ref && !alongList, err
}
