package run

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// Text that is typed at a slider, a date or their like sets it to exactly that, or is refused.

// isDial reports whether keys typed at e would move it, or be corrected, rather than go in as text.
func isDial(s *scene.Scene, e platform.Element) bool {
	switch e.Role {
	case platform.Slider, platform.Date:
		return true
	case platform.Spinner:
		return !scene.IsField(e) || !s.InPage(e)
	case platform.Combobox:
		_, holdsField := s.FieldOf(e) // it may claim the focus for its field
		return !scene.IsField(e) && !holdsField && len(s.Window.Popups) == 0
	}
	return false
}

// typeAtDial sets a dial to the start of text, up to a Tab or Enter, and gives how much that is.
func (r *runner) typeAtDial(ctx context.Context, t resolve.Target, text string, how resolve.Approach, keysFollow bool) (int, error) {
	if i := strings.IndexAny(text, "\t\n"); i >= 0 {
		text, keysFollow = text[:i], true
	}
	if how.Background {
		return 0, refusal.New(refusal.Unavailable, "%s cannot be set in the background. Call again without delivery", t)
	}
	if !scene.IsField(*t.Element) {
		if err := r.view.Guard.CheckTool("computer_set"); err != nil {
			return 0, err
		}
	}
	c := &setter{runner: r, Target: t, text: text, typing: true}
	if text != "" || !keysFollow {
		if _, err := c.assign(ctx); err != nil {
			return 0, err
		}
	}
	if !keysFollow {
		return len(text), nil
	}
	if err := c.reread(ctx); err != nil {
		return len(text), err
	}
	if focused, err := r.focusOn(ctx, c.Scene, *c.Element); err != nil || !focused {
		return len(text), cmp.Or[error](err, refusal.New(refusal.Unavailable, "%s would not take the focus, so the keys after its value were not sent", t))
	}
	return len(text), nil
}

// dialAt gives the dial that a target is, or is a point of.
func dialAt(t resolve.Target, asked step.Target) (resolve.Target, bool) {
	if t.Element == nil && !asked.Empty() {
		if e, ok := list.First(t.Scene.ChainAt(t.Point), scene.IsOperable); ok && !e.State.Has(platform.Disabled) {
			t.Element = &e
		}
	}
	return t, t.Element != nil && isDial(t.Scene, *t.Element)
}

// typeFromDial is a Type step whose target is a dial, which a click to focus it would move.
func (r *runner) typeFromDial(ctx context.Context, t resolve.Target, s step.Type) (result plan.Result, err error) {
	t.Named = r.view.Name(t.Scene, *t.Element)
	r.record.Delivered, err = r.typeAtDial(ctx, t, s.Keys(), resolve.Approach{Background: s.Background}, s.Submit)
	if s.Element, s.Label, s.Point, s.Replace = 0, "", nil, false; err == nil {
		result, err = r.typeInto(ctx, resolve.Target{Scene: t.Scene}, s, false)
	}
	result.Targets = []plan.Named{t.Named}
	return result, err
}

// setsDial reports whether a piece of text is a value for what has the focus. One letter at a drop-down is only a key.
func (ty *typist) setsDial(s *scene.Scene, f resolve.Focus, piece string) bool {
	return !ty.forSet && piece != "" && isDial(s, f.Element) && (f.Role != platform.Combobox || utf8.RuneCountInString(piece) > 1)
}

func (ty *typist) setDial(ctx context.Context, s *scene.Scene, f resolve.Focus, text string) (o plan.Outcome, err error) {
	t, err := ty.r.resolver.Reach(ctx, s, f.Element, ty.how)
	if err == nil {
		o.Delivered, err = ty.r.typeAtDial(ctx, t, text, ty.how, true)
	}
	ty.replace = false
	return o, err
}
