package session

import (
	"context"
	"errors"

	"deskhand/desktop/numbers"
	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// Lookup gives what a number names, and its window.
func (v *View) Lookup(ctx context.Context, number int) (numbers.Shown, platform.Window, error) {
	shown, ok := v.Numbers().Lookup(number)
	if !ok && v.Numbers().Empty() {
		return shown, platform.Window{}, errNoSnapshot()
	}
	if !ok {
		return shown, platform.Window{}, refusal.New(refusal.NotFound, "there is no element %d. Use a number from the latest answer, or observe again", number)
	}
	w, err := v.WindowOf(ctx, shown)
	return shown, w, err
}

// WindowOf gives the window of a numbered element, if that is still open and still allowed.
func (v *View) WindowOf(ctx context.Context, shown numbers.Shown) (platform.Window, error) {
	if !v.IsOpen(shown.Window) {
		return platform.Window{}, refusal.New(refusal.StaleElement, "%s went with its window. %s", wordsFor(shown), v.WindowList())
	}
	return v.ByID(ctx, shown.Window.ID)
}

// Unchanged gives a numbered element as it is now, provided it is still what the model saw.
func (v *View) Unchanged(ctx context.Context, s *scene.Scene, shown numbers.Shown) (platform.Element, error) {
	e, err := v.Element(ctx, s, shown.Selector.Ref)
	switch {
	case errors.Is(err, platform.ErrGone):
		return e, refusal.New(refusal.StaleElement, "%s is gone. Choose again from what is there now", wordsFor(shown))
	case err != nil:
		return e, err
	case !shown.Selector.Is(e):
		v.Numbers().Show(s.Key(), e)
		return e, refusal.New(refusal.StaleElement, "%s is now %s. If that is still what you want, call again", wordsFor(shown), words.Title(e.Role, e.Name))
	}
	return e, nil
}

func wordsFor(shown numbers.Shown) string {
	return words.Target(plan.Named{Number: shown.Number, Role: shown.Selector.Role, Name: shown.Selector.Name})
}
