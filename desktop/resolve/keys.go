package resolve

import (
	"cmp"
	"context"
	"slices"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety"
)

// Focus is where keys go. Its Ref is empty when nothing has the focus, or the window does not say.
type Focus struct {
	platform.Element
	// assumed: the window does not say, and this is the field that was just clicked or named.
	assumed bool
	seen    time.Time
}

// Known reports whether there is an element.
func (f Focus) Known() bool { return f.Ref != "" }

// Focus finds the focus, and failing that takes it to be in field, if there is one.
func (r *Resolver) Focus(ctx context.Context, s *scene.Scene, field *platform.Element) (Focus, error) {
	e, err := r.view.Focused(ctx, s)
	if e.Ref == "" && field != nil {
		return FocusIn(*field), err
	}
	return Focus{Element: e, seen: time.Now()}, err
}

// FocusIn takes the focus to be in a field.
func FocusIn(field platform.Element) Focus { return Focus{Element: field, assumed: true} }

// validationLimit is how long a dialog may take to enable its default button after typing. Some
// file choosers check the name on a timer, and ignore an Enter that comes sooner.
const validationLimit = 700 * time.Millisecond

// AwaitDefault holds an Enter back while the button that it would press is still disabled.
func (r *Resolver) AwaitDefault(ctx context.Context, s *scene.Scene, afterInput bool) (_ *scene.Scene, err error) {
	if !s.HasTree && s.Window.Kind == platform.DialogWindow && afterInput {
		return s, wait.Sleep(ctx, validationLimit/2) // there is nothing to watch
	}
	notYet := func(e platform.Element) bool { return e.State.Has(platform.Default) && e.State.Has(platform.Disabled) }
	for deadline := time.Now().Add(validationLimit); err == nil && slices.ContainsFunc(s.Elements, notYet) && time.Now().Before(deadline); {
		s, err = r.view.Reread(ctx, s.Window.ID)
	}
	return s, err
}

// Keys plans as many of so many presses of a chord as one verdict can cover.
func (r *Resolver) Keys(ctx context.Context, s *scene.Scene, f Focus, chord platform.Chord, times int, how Approach) (plan.Plan, error) {
	if err := cmp.Or(r.checkKeyboard(s.Window, how, chord), r.keepSecretWhole(f, chord)); err != nil {
		return plan.Plan{}, err
	}
	activated, reach := r.activatedBy(ctx, s, f, chord)
	chosen, choiceReach := r.chosenIn(ctx, s, f.Element, byKey(chord, times))
	// Anything else may open a dialog or move the focus, and the next press would hit that.
	editing := scene.IsField(f.Element) && (chord.Key == platform.KeyBackspace || chord.Key == platform.KeyDelete)
	if len(activated) > 0 || s.HasTree && !editing && !step.IsNavigation(chord) {
		times = 1
	}
	p := r.keyPlan(ctx, s, f, activated, safety.Action{
		Verb: safety.Key, Chord: chord.String(), Controls: chosen, Reach: weakest(reach, choiceReach),
		Unverified: !f.Known() && how.Background || presses(chord) && (!f.Known() || blindPopup(s, r.view.Snapshot(s.Window))),
	}, plan.Input{Keys: &plan.Keys{Chord: chord, Times: times}})
	p.Background = how.Background
	p.Expect = plan.Expect{
		OpensWindow: len(activated) > 0 && promisesDialog(activated[0].Name), Highlights: s.LitBy(),
		Submits: chord.Key == platform.KeyEnter, MovesFocus: chord.Key == platform.KeyTab,
	}
	return p, ctx.Err()
}

// fastestRepeat is the least time between two repeats of a key that is held: 50 a second.
const fastestRepeat = 20 * time.Millisecond

// HeldKey plans keeping a chord down. Its repeats come too fast for a verdict each, so only a key
// whose repeats one verdict covers can be held.
func (r *Resolver) HeldKey(ctx context.Context, s *scene.Scene, f Focus, chord platform.Chord, hold time.Duration) (plan.Plan, error) {
	times := int(hold/fastestRepeat) + 2
	p, err := r.Keys(ctx, s, f, chord, times, Approach{})
	if err != nil {
		return p, err
	}
	single := presses(chord) || chord.Key == ""
	letter := isCharacter(chord.Key) && chord.Modifiers&^platform.Shift == 0 && !p.Activates()
	commands := p.Evidence.TakesCommands() && !step.IsNavigation(chord) && chord.Key != platform.KeyBackspace
	if !single && (commands || !letter && p.Input.Keys.Times < times) {
		return p, refusal.New(refusal.InvalidArgument, "each repeat of %s could do something new here, so it cannot be held. Use repeat, which checks every press", chord)
	}
	p.Input.Keys.Times, p.Input.Keys.Hold, p.Evidence.Detail = 1, hold, "held for "+hold.String()
	return p, nil
}

// keyPlan makes a plan that holds only while the focus stays where it is.
func (r *Resolver) keyPlan(ctx context.Context, s *scene.Scene, f Focus, activated []platform.Element, evidence safety.Action, input plan.Input) plan.Plan {
	evidence.Controls = append(r.keyControls(ctx, s, f, activated), evidence.Controls...)
	if !s.HasTree {
		evidence.Reach = safety.Reach{}
		return r.Plan(s, evidence, input)
	}
	p := r.Plan(s, evidence, input)
	p.Target, p.Condition.Unchanged = SelectorFor(s, f.Element), watched(activated...)
	if !f.assumed {
		p.Condition.Seen, p.Condition.Focus = f.seen, new(plan.SelectorOf(f.Element))
	}
	subject := f.Element
	if len(activated) > 0 && s.Has(activated[0].Ref) {
		subject = activated[0]
	}
	r.addContext(ctx, &p, s, subject)
	return p
}

// keyControls describes what keys activate, and the field that they go to.
func (r *Resolver) keyControls(ctx context.Context, s *scene.Scene, f Focus, activated []platform.Element) []safety.Control {
	var controls []safety.Control
	for i, e := range activated {
		described := []safety.Control{control(s, e, true)}
		if i < maxDetailed {
			described = r.describe(ctx, s, e, true)
		}
		// A form's button may be scrolled away, and is then in no scene.
		described[0].InPage = described[0].InPage || !s.Has(e.Ref) && !scene.IsMenuPart(e) && s.InPage(f.Element)
		if !slices.Contains(controls, described[0]) {
			controls = append(controls, described...)
		}
	}
	switch {
	case slices.ContainsFunc(activated, s.InPopup):
		return append(controls, r.underMenu(s)...)
	case !f.Known():
		// Nothing says that the caret is not in one of them.
		for _, e := range list.Filter(s.Elements, scene.HasRole(platform.Password)) {
			controls = append(controls, control(s, e, false))
		}
	case !slices.ContainsFunc(activated, scene.HasRef(f.Ref)):
		controls = append(controls, r.describe(ctx, s, f.Element, false)...)
	}
	return controls
}

// checkKeyboard refuses keys for a window that cannot be given the keyboard, such as a panel.
// Escape passes, as the way out of a menu that holds the keyboard without the focus.
func (r *Resolver) checkKeyboard(w platform.Window, how Approach, chord platform.Chord) error {
	other, ok := r.view.KeyboardWindow()
	switch {
	case how.Background || !ok || other.ID == w.ID || chord == platform.Chord{Key: platform.KeyEscape} && r.view.Allowed(other):
		return nil
	case scene.IsAppWindow(w) && w.ID != platform.WholeScreen && len(w.Popups) == 0:
		return r.view.ErrKeyboardTaken(other)
	}
	return refusal.New(refusal.Covered, "%s does not have the keyboard, so nothing was sent. Click in it first, or use the pointer", words.Window(w))
}

// FocusField plans asking the toolkit to focus a field.
func (r *Resolver) FocusField(s *scene.Scene, field platform.Element) plan.Plan {
	p := r.Plan(s, safety.Action{Verb: safety.Click, Detail: "focus", Controls: []safety.Control{control(s, field, false)}, Reach: known}, plan.Input{Focus: field.Ref})
	p.Preparatory = true
	return p
}
