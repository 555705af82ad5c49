package run

import (
	"context"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// typist is a Type step under way.
type typist struct {
	r   *runner
	how resolve.Approach
	// window is where the keys go. Only an Enter or a Tab of this step can change it.
	window  scene.WindowKey
	replace bool
	// field is the target, until the focus leaves it.
	field *platform.Element
	// silent: the field was clicked, and does not say whether it has the focus.
	silent bool
	// moved: the application itself moved the focus during the last piece. It may pass the rest
	// of a code on to the next field.
	moved, code bool
	// forSet: the text is part of setting a value, so it goes as keys to whatever has the focus.
	forSet bool
}

func (r *runner) typeText(ctx context.Context, s step.Type) (result plan.Result, err error) {
	if r.record.Delivered > 0 { // going on after an approval: the caret is in place
		s.Element, s.Label, s.Point, s.Replace = 0, "", nil, false
	}
	how := resolve.Approach{Background: s.Background}
	t, err := r.resolver.Locate(ctx, s.Target, how, takesText)
	if err == nil {
		t, err = r.resolver.Captioned(ctx, t, how, func(e platform.Element) bool { return scene.IsField(e) || isDial(t.Scene, e) })
	}
	if err == nil {
		t, err = r.resolver.InnerField(ctx, t, how)
	}
	if err != nil {
		return result, err
	}
	if dial, ok := dialAt(t, s.Target); ok {
		return r.typeFromDial(ctx, dial, s)
	}
	return r.typeInto(ctx, t, s, false)
}

func (r *runner) typeInto(ctx context.Context, t resolve.Target, s step.Type, forSet bool) (result plan.Result, err error) {
	ty := &typist{r: r, how: resolve.Approach{Background: s.Background}, replace: s.Replace, code: step.IsCode(s.Text), forSet: forSet}
	result.Window, ty.window, ty.how.Continuing = t.Scene.Window, t.Scene.Key(), true
	text := s.Keys()
	// A command is judged whole, so that none of it is left on the line if the owner says no.
	if s.Submit && r.resolver.InTerminal(t.Scene) && (t.Element == nil || t.Element.Role == platform.Terminal) {
		text, s.Submit = text+"\n", false
	}
	if !s.Empty() {
		result.Targets, err = []plan.Named{t.Named}, ty.placeCaret(ctx, t)
	} else if r.resumed != nil && r.record.Delivered == len(text) {
		err = ty.returnTo(ctx, t.Scene, r.resumed.Target)
	}
	for err == nil && (ty.replace || r.record.Delivered < len(text)) {
		var o plan.Outcome
		o, err = ty.next(ctx, text[r.record.Delivered:])
		result.Outcomes, r.record.Delivered = append(result.Outcomes, o), r.record.Delivered+o.Delivered
	}
	if n := len(result.Outcomes); err == nil && (s.Submit || forSet && t.Element != nil && t.Scene.InDropDown(*t.Element)) && n > 0 {
		err = ty.dropSuggestion(ctx, &result.Outcomes[n-1], text)
	}
	if err == nil && s.Submit {
		var o plan.Outcome
		o, err = ty.finishWord(ctx, platform.Chord{Key: platform.KeyEnter})
		result.Outcomes = append(result.Outcomes, o)
	}
	return result, err
}

// dropSuggestion deletes what a field has added after the caret, so that Enter submits what was
// typed, not another file or address that starts the same. What Delete leaves is the field's own format.
func (ty *typist) dropSuggestion(ctx context.Context, o *plan.Outcome, text string) error {
	for o.ReadBack == plan.Completed {
		if _, err := ty.key(ctx, platform.Chord{Key: platform.KeyDelete}, true); err != nil {
			return err
		}
		w, _ := ty.r.view.Window(ty.window.ID)
		now, err := ty.r.view.Text(ctx, w, ty.r.typedInto.Ref, session.MaxText)
		if err != nil || len(now) >= len(o.Text) {
			return err
		}
		if o.Text = now; strings.HasSuffix(text, now) || strings.HasSuffix(now, text) {
			o.ReadBack = plan.Exact
		}
	}
	return nil
}

// takesText picks a field, or failing that its caption, over a button with the same name.
func takesText(e platform.Element) bool {
	return scene.IsField(e) || scene.HasRole(platform.Label, platform.Slider, platform.Date)(e)
}

// here gives the window that the next keys go to, provided it still has the keyboard.
func (ty *typist) here(ctx context.Context) (*scene.Scene, error) {
	v := ty.r.view
	if other, ok := v.KeyboardWindow(); ok && !ty.how.Background && other.ID != ty.window.ID && scene.IsAppWindow(other) && ty.r.record.Sent > 0 {
		if w, _ := v.Window(ty.window.ID); len(w.Popups) == 0 {
			return nil, ty.r.view.ErrKeyboardTaken(other)
		}
	}
	if !v.IsOpen(ty.window) {
		return nil, refusal.New(refusal.Interrupted, "the window closed. %s", v.WindowList())
	}
	w, err := v.ByID(ctx, ty.window.ID)
	if err != nil {
		return nil, err
	}
	return ty.r.resolver.Enter(ctx, w, ty.how)
}

// followKey goes with a dialog that an Enter opened or closed.
func (ty *typist) followKey(from platform.Window) {
	next, ok := ty.r.view.Window(ty.r.scope.CurrentID())
	if ty.r.scope.OnScreen {
		next, ok = ty.r.view.KeyboardWindow()
	}
	if ok && scene.IsAppWindow(next) && scene.Related(next, from) {
		ty.window = scene.KeyOf(next)
	}
}

func (ty *typist) key(ctx context.Context, chord platform.Chord, preparatory bool) (plan.Outcome, error) {
	s, err := ty.here(ctx)
	if err != nil {
		return plan.Outcome{}, err
	}
	o, err := ty.r.pressKey(ctx, s, keyPress{chord: chord, how: ty.how, preparatory: preparatory, field: ty.field})
	ty.followKey(s.Window)
	return o, err
}

// next delivers as much of text as one verdict can cover.
func (ty *typist) next(ctx context.Context, text string) (plan.Outcome, error) {
	s, err := ty.here(ctx)
	if err != nil {
		return plan.Outcome{}, err
	}
	f, err := ty.focus(ctx, s)
	if err != nil {
		return plan.Outcome{}, err
	}
	piece := resolve.TextUpTo(s, f, text)
	if ty.setsDial(s, f, piece) {
		return ty.setDial(ctx, s, f, text)
	}
	if piece == "" && !ty.replace {
		o, err := ty.finishWord(ctx, step.ChordFor(rune(text[0])))
		ty.field, ty.moved = nil, false
		return o, err
	}
	p, err := ty.r.resolver.Text(ctx, s, f, piece, ty.replace, ty.how)
	if err != nil {
		return plan.Outcome{}, err
	}
	if ty.field != nil && f.Known() && !holdsFocus(s, *ty.field, f) || ty.moved && (!ty.code || !scene.IsField(f.Element)) {
		p.Condition.Astray = ty.r.focusMoved(s, f)
	}
	o, err := ty.r.execute(ctx, p)
	if ty.replace, ty.moved = false, o.FocusMoved; o.FocusMoved {
		ty.field = nil
	}
	if p.Activates() || p.Expect.Submits {
		ty.followKey(s.Window)
	}
	return o, err
}

func (ty *typist) focus(ctx context.Context, s *scene.Scene) (resolve.Focus, error) {
	switch {
	case ty.how.Background && ty.field != nil:
		return resolve.FocusIn(*ty.field), nil
	case ty.silent:
		return ty.r.resolver.Focus(ctx, s, ty.field)
	}
	return ty.r.resolver.Focus(ctx, s, nil)
}

func holdsFocus(s *scene.Scene, field platform.Element, f resolve.Focus) bool {
	return f.Known() && (scene.SameField(field, f.Element) || s.Within(f.Element, field.Ref) || s.Within(field, f.Ref) && scene.IsField(f.Element) || s.InPopup(f.Element))
}
