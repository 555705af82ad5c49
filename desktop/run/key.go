package run

import (
	"context"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

func (r *runner) key(ctx context.Context, k step.Key) (result plan.Result, err error) {
	for total := max(k.Repeat, 1); r.record.Delivered < total; {
		t, err := r.resolver.Locate(ctx, step.Target{Window: k.Window}, resolve.Approach{Continuing: r.record.Delivered > 0}, nil)
		if err != nil {
			return result, err
		}
		result.Window = t.Scene.Window
		o, err := r.pressKey(ctx, t.Scene, keyPress{chord: k.Chord, times: total - r.record.Delivered, hold: k.Hold, pressed: &result.Targets})
		if r.record.Delivered += o.Delivered; err != nil {
			return result, err
		}
	}
	return result, nil
}

// keyPress is a chord to press some times.
type keyPress struct {
	chord       platform.Chord
	times       int
	hold        time.Duration
	how         resolve.Approach
	preparatory bool
	// field is where the keys go when the window does not say.
	field *platform.Element
	// pressed, if set, is given the one control that the key activates.
	pressed *[]plan.Named
}

// pressKey sends as many presses as one verdict can cover.
func (r *runner) pressKey(ctx context.Context, s *scene.Scene, k keyPress) (o plan.Outcome, err error) {
	if k.chord.Key == platform.KeyEnter {
		if s, err = r.resolver.AwaitDefault(ctx, s, r.record.Sent > 0); err != nil {
			return o, err
		}
	}
	f, err := r.resolver.Focus(ctx, s, k.field)
	if err != nil {
		return o, err
	}
	var p plan.Plan
	if k.hold > 0 {
		p, err = r.resolver.HeldKey(ctx, s, f, k.chord, k.hold)
	} else {
		p, err = r.resolver.Keys(ctx, s, f, k.chord, max(k.times, 1), k.how)
	}
	if err != nil {
		return o, err
	}
	// An Enter that follows text is meant for that text's field.
	stolen := scene.Acts(f.Element) && !s.InPopup(f.Element) && f.Role != platform.Item || scene.IsField(f.Element) && !s.Has(r.typedInto.Ref)
	if last := r.typedInto; last.Ref != "" && last.window == s.Key() && k.chord.Key == platform.KeyEnter && f.Ref != last.Ref && stolen && f.Name != last.Name {
		p.Condition.Astray = r.focusMoved(s, f)
	}
	if k.pressed != nil && len(p.Condition.Unchanged) == 1 {
		*k.pressed = []plan.Named{{Role: p.Condition.Unchanged[0].Role, Name: p.Condition.Unchanged[0].Name}}
	}
	p.Preparatory = k.preparatory
	return r.execute(ctx, p)
}

// focusMoved is the refusal for keys whose field has lost the focus.
func (r *runner) focusMoved(s *scene.Scene, f resolve.Focus) *refusal.Error {
	return refusal.New(refusal.Interrupted, "the focus moved to %s. Look at what is there, then send the rest, naming its field", r.view.Mention(s, f.Element))
}
