package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
)

// focusLimit is how long a field that was clicked may take to claim the focus, in an application
// that cannot say when it has read its input.
const focusLimit = 1500 * time.Millisecond

// placeCaret gives the target the focus. A field that did not have it is typed at its end.
func (ty *typist) placeCaret(ctx context.Context, t resolve.Target) error {
	e := t.Element
	switch {
	case e != nil && e.State.Has(platform.ReadOnly):
		return refusal.New(refusal.Disabled, "%s is read-only, so nothing was typed. A click on it, or on a button beside it, may open a picker", t)
	case e != nil && scene.Acts(*e) && !scene.IsField(*e):
		return refusal.New(refusal.InvalidArgument, "%s takes no text. Name a field, or leave the target out to type at the focus", t)
	case e == nil || !scene.IsField(*e):
		_, _, err := ty.r.press(ctx, t, step.Click{Background: ty.how.Background}, true)
		ty.followKey(t.Scene.Window)
		return err
	case e.Role == platform.Password:
		// The text is put to the guard first, so that the caret is not left waiting there.
		p, err := ty.r.resolver.Text(ctx, t.Scene, resolve.FocusIn(*e), "", false, ty.how)
		if err == nil {
			err = ty.r.view.Guard.Authorize(ctx, p.Evidence)
		}
		if err != nil {
			return err
		}
	}
	ty.field = e
	switch {
	case ty.how.Background:
		return nil
	case e.Role == platform.Document:
		return ty.placeInDocument(ctx, t)
	case e.State.Has(platform.Focused):
		return nil
	case e.State.Has(platform.InShape) && !ty.replace:
		if err := ty.editShape(ctx, t); err != nil {
			return err
		}
	}
	if err := ty.focusField(ctx, t); err != nil || ty.replace || e.Value == "" || e.Role == platform.Terminal || e.State.Has(platform.Paragraph) {
		return err
	}
	return ty.toEnd(ctx, *e)
}

// editShape opens a shape's text as a person does, so that the application clears a prompt, which
// nothing else tells from text. A click beside the letters only selects the shape, and F2 then opens it.
func (ty *typist) editShape(ctx context.Context, t resolve.Target) error {
	if _, _, err := ty.r.press(ctx, t, step.Click{}, true); err != nil {
		return err
	}
	s, err := ty.here(ctx)
	if err != nil {
		return err
	}
	f, err := ty.r.resolver.Focus(ctx, s, nil)
	if e, _ := s.Element(f.Ref); err != nil || f.State.Has(platform.InShape) && e.Parent == t.Element.Parent {
		return err
	}
	return ty.prepare(ctx, platform.Chord{Key: "f2"})
}

func (ty *typist) toEnd(ctx context.Context, field platform.Element) error {
	keys := ty.r.view.Shortcuts()
	if field.State.Has(platform.Multiline) || field.Role == platform.Document {
		return ty.prepare(ctx, keys.TextEnd)
	}
	return ty.prepare(ctx, keys.LineEnd)
}

// prepare waits for each chord in turn, since an office suite runs a shortcut after the keys that follow it.
func (ty *typist) prepare(ctx context.Context, chords ...platform.Chord) error {
	for _, chord := range chords {
		if _, err := ty.key(ctx, chord, true); err != nil {
			return err
		}
	}
	return nil
}

// placeInDocument is placeCaret for a word processor's whole text, whose focus is on one paragraph.
func (ty *typist) placeInDocument(ctx context.Context, t resolve.Target) error {
	caret, ok := t.Scene.Element(t.Scene.Focus())
	inside := t.Element.State.Has(platform.Focused) || ok && t.Scene.Within(caret, t.Element.Ref)
	if !inside {
		if err := ty.focusField(ctx, t); err != nil {
			return err
		}
	}
	switch {
	case ty.replace:
		ty.replace = false
		return ty.prepare(ctx, append(slices.Clip(ty.r.view.Shortcuts().SelectAll), platform.Chord{Key: platform.KeyBackspace})...)
	case !inside:
		return ty.toEnd(ctx, *t.Element)
	}
	return nil
}

// focusField asks the toolkit first, since a click can land on an icon inside the field.
func (ty *typist) focusField(ctx context.Context, t resolve.Target) error {
	arrived := func() (bool, error) {
		s, err := ty.here(ctx)
		if err != nil {
			return false, err
		}
		f, err := ty.r.resolver.Focus(ctx, s, nil)
		ty.silent = !f.Known() && !slices.ContainsFunc(s.Elements, scene.HasRole(platform.Password))
		return holdsFocus(s, *t.Element, f), err
	}
	if _, err := ty.r.execute(ctx, ty.r.resolver.FocusField(t.Scene, *t.Element)); err != nil && !errors.Is(err, platform.ErrUnsupported) {
		return err
	}
	if ok, err := arrived(); ok || err != nil {
		return err
	}
	if _, _, err := ty.r.press(ctx, t, step.Click{}, true); err != nil {
		return err
	}
	// Some text widgets never claim the focus. Reading them back shows whether they had it.
	for deadline := time.Now().Add(focusLimit); time.Now().Before(deadline); {
		if ok, err := arrived(); ok || ty.silent || err != nil {
			return err
		}
		if err := wait.Sleep(ctx, session.PollInterval); err != nil {
			return err
		}
	}
	return refusal.New(refusal.Unavailable, "%s would not take the focus, so nothing was typed. Click it, see where the focus goes, and type with no target", t)
}

// returnTo puts the focus back in the field whose Enter was held, if it has been elsewhere since.
func (ty *typist) returnTo(ctx context.Context, s *scene.Scene, held plan.Selector) error {
	e, ok := ty.r.resolver.Find(ctx, s, held)
	if !ok || !scene.IsField(e) {
		return nil
	}
	if ty.field = &e; ty.how.Background || e.State.Has(platform.Focused) {
		return nil
	}
	t, err := ty.r.resolver.Reach(ctx, s, e, ty.how)
	if err != nil {
		return err
	}
	return ty.focusField(ctx, t)
}
