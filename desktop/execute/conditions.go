package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"deskhand/desktop/hittest"
	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
)

const (
	// personQuiet is how long the mouse and keyboard must have been left alone. It is longer than
	// the gap between a typist's keys.
	personQuiet = 400 * time.Millisecond
	// personLimit is how long to wait for that: enough for a passing touch, not for someone at work.
	personLimit = 2 * time.Second
	// freshFor is how long a hit test or a look at the focus stays as good as another, which
	// would itself take about that long: one frame.
	freshFor = 16 * time.Millisecond
)

// awaitPerson gives way to a person who is using the mouse or keyboard.
func (s *sender) awaitPerson(ctx context.Context) error {
	for deadline := time.Now().Add(personLimit); ; {
		idle, err := session.WithTimeout(ctx, s.backend.Input.Idle)
		if errors.Is(err, platform.ErrUnsupported) || err == nil && idle >= personQuiet {
			return nil
		}
		if err != nil {
			return fmt.Errorf("the display: %w", err)
		}
		if time.Now().After(deadline) {
			return refusal.New(refusal.Interrupted, "a person is using the mouse or keyboard, so deskhand gave way. Wait a moment, observe, then go on")
		}
		if err := wait.Sleep(ctx, min(personQuiet-idle, session.PollInterval)); err != nil {
			return err
		}
	}
}

// check makes sure that what was judged is still what the input would reach.
func (s *sender) check(ctx context.Context, before *scene.Scene, p plan.Plan) error {
	c := p.Condition
	if stale := time.Since(c.Seen) > freshFor; stale && c.UnderPointer != nil {
		if err := s.checkUnderPointer(ctx, before, p.Input, *c.UnderPointer); err != nil {
			return err
		}
	} else if stale && c.Focus != nil {
		if now, err := s.view.Focused(ctx, before); err != nil || now.Ref != c.Focus.Ref {
			return cmp.Or[error](err, refusal.New(refusal.Interrupted, "the focus moved within the window just before the keys. Go on from what is there now"))
		}
	}
	for _, want := range c.Unchanged {
		now, err := s.view.ReadElement(ctx, s.window, want.Ref)
		if errors.Is(err, platform.ErrGone) || err == nil && !want.Is(now) {
			return errChanged(want)
		}
		if err != nil && !errors.Is(err, platform.ErrUnsupported) {
			return err
		}
		// An application may lock a control for a moment, as an editor does Save while it writes a draft.
		if was, ok := before.Element(want.Ref); ok && p.Input.Click != nil && now.State.Has(platform.Disabled) && !was.State.Has(platform.Disabled) {
			return refusal.New(refusal.Disabled, "%s was disabled just before the click, so nothing was sent. The application may be busy; call again", words.Title(want.Role, want.Name))
		}
	}
	return nil
}

func (s *sender) checkUnderPointer(ctx context.Context, before *scene.Scene, in plan.Input, want plan.Selector) error {
	at := in.PressPoint()
	hit, err := hittest.At(ctx, s.view, before, at)
	// A page that is slow to answer gives a container of what is there, so it is asked once more.
	if e, ok := before.Element(want.Ref); ok && err == nil && before.InPage(e) && before.Within(e, hit.Receiver().Ref) && hit.Receiver().Ref != e.Ref {
		hit, err = hittest.At(ctx, s.view, before, at)
	}
	// Or that was its first answer, and it now gives the very control that was judged to lie beneath.
	if in.Click != nil && in.Click.Action != "" && in.Click.Action != want.Ref {
		if judged, ok := before.Element(in.Click.Action); ok && hit.Receiver().Ref == judged.Ref {
			want = plan.SelectorOf(judged)
		}
	}
	// A page may draw a control's hover shade late. Its own action then takes the press past that.
	if e, ok := before.Element(want.Ref); ok && in.Click != nil && in.Click.Plain() && scene.Acts(e) && hit.Disguises(before, e) {
		in.Click.Action = e.Ref
		return nil
	}
	if now := hit.Receiver(); err == nil && (now.Ref != want.Ref || scene.Acts(now) && !want.Is(now)) {
		return errChanged(want)
	}
	return err
}

func errChanged(was plan.Selector) error {
	return refusal.New(refusal.StaleElement, "%s changed just before the input, so it was not sent. Go on from what is there now", words.Title(cmp.Or(was.Role, platform.Group), was.Name))
}

// explainInterruption says who took the pointer or the keyboard from a back end that gave up.
func (s *sender) explainInterruption(ctx context.Context, p plan.Plan, cause error) error {
	v := s.view
	// The answer shows what did arrive.
	if err := cmp.Or(v.Sync(ctx, s.window), v.Refresh(ctx)); err != nil {
		return cause
	}
	if p.Input.Keys != nil || p.Input.Text != nil {
		if other, ok := v.KeyboardWindow(); ok && other.ID != s.window.ID {
			return v.ErrKeyboardTaken(other)
		}
		return refusal.New(refusal.Interrupted, "a person or another program took the keyboard. Look at what is there, then send the rest")
	}
	who := "a person or another window"
	if id, err := v.WindowAt(ctx, s.window, p.Input.PressPoint()); err == nil && id != s.window.ID {
		if other, ok := v.Window(id); ok {
			who = v.NameOf(other)
		}
	}
	return refusal.New(refusal.Interrupted, "%s came between the pointer and its target. Look at what is there, then call again", who)
}
