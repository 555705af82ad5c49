package run

import (
	"context"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/platform"
)

// typeSecret is typeText for a stored secret, which Record.Delivered counts as 1 once it is in its field.
func (r *runner) typeSecret(ctx context.Context, s step.Type) (result plan.Result, err error) {
	if _, err := r.view.Guard.Secrets().Find(s.Secret); err != nil {
		return result, err
	}
	ty, resuming := &typist{r: r, replace: true}, r.record.Delivered > 0
	if resuming { // only its Enter was held
		s.Element, s.Label, s.Point = 0, "", nil
	}
	t, err := r.resolver.Locate(ctx, s.Target, ty.how, takesText)
	if err == nil {
		t, err = r.resolver.Captioned(ctx, t, ty.how, scene.IsField)
	}
	if err != nil {
		return result, err
	}
	result.Window, ty.window, ty.how.Continuing = t.Scene.Window, t.Scene.Key(), true
	if !s.Empty() {
		result.Targets, err = []plan.Named{t.Named}, ty.focusForSecret(ctx, t, s.Secret)
	}
	switch {
	case err != nil:
	case resuming:
		err = ty.returnTo(ctx, t.Scene, r.resumed.Target)
	default:
		var o plan.Outcome
		if o, err = ty.secret(ctx, s.Secret); err == nil {
			result.Outcomes, r.record.Delivered = []plan.Outcome{o}, 1
		}
	}
	if err == nil && s.Submit {
		_, err = ty.key(ctx, platform.Chord{Key: platform.KeyEnter}, false)
	}
	return result, err
}

// focusForSecret leaves the focus alone if the target may not have the secret.
func (ty *typist) focusForSecret(ctx context.Context, t resolve.Target, name string) error {
	if t.Element == nil {
		return ty.placeCaret(ctx, t)
	}
	p, err := ty.r.resolver.Secret(ctx, t.Scene, resolve.FocusIn(*t.Element), name, ty.how)
	if err == nil && p.Evidence.Secret.Check(p.Evidence.App) != nil {
		err = ty.r.view.Guard.Authorize(ctx, p.Evidence) // which logs the refusal
	}
	if ty.field = t.Element; err != nil || t.Element.State.Has(platform.Focused) {
		return err
	}
	return ty.focusField(ctx, t)
}

func (ty *typist) secret(ctx context.Context, name string) (plan.Outcome, error) {
	s, err := ty.here(ctx)
	if err != nil {
		return plan.Outcome{}, err
	}
	f, err := ty.r.resolver.Focus(ctx, s, nil)
	if err != nil {
		return plan.Outcome{}, err
	}
	p, err := ty.r.resolver.Secret(ctx, s, f, name, ty.how)
	if err != nil {
		return plan.Outcome{}, err
	}
	if ty.field != nil && !holdsFocus(s, *ty.field, f) {
		p.Condition.Astray = ty.r.focusMoved(s, f)
	}
	ty.field = nil
	return ty.r.execute(ctx, p)
}
