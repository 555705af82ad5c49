package desktop

import (
	"context"
	"fmt"
	"slices"
	"time"

	"deskhand/platform"
	"deskhand/safety"
)

// Key presses a chord in a window, once or more.
type Key struct {
	Window string
	Chord  platform.Chord
	Repeat int
}

// Check implements Step. A chord that was parsed is sound.
func (Key) Check() error { return nil }

func (k Key) do(ctx context.Context, r *run) (string, error) {
	var app string
	for total := max(k.Repeat, 1); r.typed < total; {
		sp, err := r.locate(ctx, Target{Window: k.Window}, approach{}, nil)
		if err != nil {
			return "", err
		}
		app = appName(sp.window)
		pressed, err := r.press(ctx, sp.scene, keystroke{chord: k.Chord, times: total - r.typed})
		if err != nil {
			return "", err
		}
		r.typed += pressed
	}
	if k.Repeat > 1 {
		return fmt.Sprintf("pressed %s %d times in %s", k.Chord, k.Repeat, app), nil
	}
	return fmt.Sprintf("pressed %s in %s", k.Chord, app), nil
}

// keystroke is a chord to press some times.
type keystroke struct {
	chord   platform.Chord
	times   int
	how     approach
	leadsUp bool
	// field is where the keys go when the window, being in the background, does not say.
	field *platform.Element
}

// press sends as many presses as one verdict can cover, and says how many that was.
func (r *run) press(ctx context.Context, s *scene, k keystroke) (int, error) {
	s, err := r.awaitDefault(ctx, s, k.chord)
	if err != nil {
		return 0, err
	}
	f, err := r.focusOr(ctx, s, k.field)
	if err != nil {
		return 0, err
	}
	controls, err := r.keyHits(ctx, s, f, k.chord)
	if err != nil {
		return 0, err
	}
	chosen, err := r.chosenIn(ctx, s, f.Element, byKey(k.chord, max(k.times, 1)))
	if err != nil {
		return 0, err
	}
	controls = append(controls, chosen...)
	activated, activates := first(controls, func(c safety.Control) bool { return c.Acts })
	// Anything else may open a dialog or move the focus, and the next press would hit that.
	editing := isField(f.Element) && slices.Contains([]platform.Key{platform.KeyBackspace, platform.KeyDelete}, k.chord.Key)
	times := max(k.times, 1)
	if activates || s.hasTree && !editing && !isNavigation(k.chord) {
		times = 1
	}
	r.keyed = r.keyed || !k.leadsUp
	unseen := !f.known && (k.how.background || k.chord.Key == platform.KeyEnter || k.chord.Key == platform.KeySpace)
	err = r.perform(ctx, s, stroke{
		action: safety.Action{Verb: safety.Key, Chord: k.chord.String(), Controls: controls, Unverified: unseen},
		how:    k.how, leadsUp: k.leadsUp, opensWindow: activates && promisesDialog(activated.Name), lit: s.litBy(),
		submits: k.chord.Key == platform.KeyEnter,
		send: func(ctx context.Context, h hands) error {
			for range times {
				if err := h.input.Press(ctx, s.window, k.chord); err != nil {
					return err
				}
			}
			return nil
		},
	})
	if err == nil && k.chord.Key == platform.KeyTab && s.Lag > 0 && r.active == s.window.ID {
		err = r.awaitFocusMove(ctx, s, f)
	}
	return times, err
}

// focusLimit is how far a busy browser's tree can trail the focus.
const focusLimit = 2 * time.Second

// awaitFocusMove keeps the key after a Tab from being judged by where the focus was before it.
func (r *run) awaitFocusMove(ctx context.Context, s *scene, was focus) error {
	for deadline := time.Now().Add(focusLimit); time.Now().Before(deadline); {
		now, err := r.focusIn(ctx, s)
		if err != nil || now.Ref != was.Ref || now.Value != was.Value {
			return err
		}
		if s, err = r.reread(ctx, s.window.ID); err != nil {
			return err
		}
	}
	return nil
}

// validationLimit is how long a dialog may take to enable its default button after typing.
// GTK's file chooser checks the name on a timer, and ignores an Enter that comes sooner.
const validationLimit = 700 * time.Millisecond

// awaitDefault holds an Enter back while the button that it would press is still disabled.
func (r *run) awaitDefault(ctx context.Context, s *scene, chord platform.Chord) (_ *scene, err error) {
	if chord.Key == platform.KeyEnter && !s.hasTree && s.window.Kind == platform.DialogWindow && r.strokes > 0 {
		return s, sleep(ctx, validationLimit/2) // there is nothing to watch
	}
	notYet := func(e platform.Element) bool { return e.State.Has(platform.Default) && e.State.Has(platform.Disabled) }
	deadline := time.Now().Add(validationLimit)
	for err == nil && chord.Key == platform.KeyEnter && slices.ContainsFunc(s.Elements, notYet) && time.Now().Before(deadline) {
		s, err = r.reread(ctx, s.window.ID)
	}
	return s, err
}

// focusOr gives the focus, or failing that the field that was just clicked.
func (r *run) focusOr(ctx context.Context, s *scene, field *platform.Element) (focus, error) {
	f, err := r.focusIn(ctx, s)
	if err == nil && !f.known && field != nil {
		f = focus{Element: *field, known: true}
	}
	return f, err
}
