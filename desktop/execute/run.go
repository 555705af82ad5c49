package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/settle"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Run carries out a plan for a window: it judges, checks, delivers, settles and records.
func (e *Executor) Run(ctx context.Context, scope *session.Scope, p plan.Plan) (plan.Outcome, error) {
	v := scope.View
	before, err := v.Scene(ctx, p.Window.ID)
	if err != nil {
		return plan.Outcome{}, err
	}
	if before.Key() != p.Window {
		return plan.Outcome{}, fmt.Errorf("the window is %w", platform.ErrGone)
	}
	s, err := e.sender(v, before.Window, p.Background)
	if err == nil && !p.Background {
		err = s.awaitPerson(ctx)
	}
	if err != nil {
		return plan.Outcome{}, err
	}
	p.Evidence.Picture = func() []byte { return picture(ctx, v, before.Window, p.Area) }
	astray := p.Condition.Astray != nil && !v.Guard.Approved(ctx, p.Evidence)
	return judged(ctx, v, p.Evidence, func(o *plan.Outcome) error {
		if astray {
			return p.Condition.Astray
		}
		watchCtx, stopWatching := context.WithCancel(ctx)
		defer stopWatching()
		watch, err := settle.Begin(watchCtx, scope, before, p)
		if err != nil {
			return err
		}
		if err := s.check(ctx, before, p); err != nil {
			return cmp.Or(v.Refresh(ctx), err)
		}
		// However the input ends, no key or button stays down.
		sendErr := cmp.Or(s.send(ctx, before, p, o), s.input.Release())
		if errors.Is(sendErr, platform.ErrInterrupted) {
			return s.explainInterruption(ctx, p, sendErr)
		}
		if errors.Is(sendErr, platform.ErrUnsupported) && !o.Sent {
			return sendErr
		}
		if err := cmp.Or(sendErr, watch.Wait(ctx, o)); err != nil {
			return err
		}
		if !p.Background && o.Frozen == "" {
			s.leavePopup(ctx)
		}
		return s.verify(ctx, scope, before, p, o)
	})
}

// judged runs deliver only if the guard agrees, and completes the audit record with its outcome.
func judged(ctx context.Context, v *session.View, action safety.Action, deliver func(*plan.Outcome) error) (o plan.Outcome, err error) {
	if err := v.Guard.Authorize(ctx, action); err != nil {
		return o, err
	}
	err = deliver(&o)
	record := safety.Outcome{Changed: o.Changed, NothingSent: !o.Sent}
	if err != nil {
		record.Code = refusal.From(session.Classify(ctx, err)).Code
	}
	v.Guard.Record(ctx, action, record)
	return o, err
}

// send delivers a plan's input. It sets o.Sent unless the input is known not to have gone out.
func (s *sender) send(ctx context.Context, before *scene.Scene, p plan.Plan, o *plan.Outcome) error {
	in, w := p.Input, s.window
	switch {
	case in.Click != nil:
		return s.click(ctx, before, p, o)
	case in.Drag != nil:
		return s.drag(ctx, before, *in.Drag, o)
	case in.Text != nil:
		return s.text(ctx, before, p, o)
	case in.Secret != nil:
		return s.secret(ctx, before, p, o)
	case in.Keys != nil && in.Keys.Hold > 0:
		return s.holdKey(ctx, before, p, o)
	case in.Keys != nil:
		for ; o.Delivered < in.Keys.Times; o.Delivered++ {
			if err := noteSent(o, s.input.Press(ctx, w, in.Keys.Chord)); err != nil {
				return err
			}
		}
		return nil
	case in.Wheel != nil:
		return s.wheel(ctx, *in.Wheel, o)
	case in.Hover != nil:
		_, err := s.glide(ctx, in.Hover.At, in.Hover.Width)
		return noteSent(o, err)
	}
	return noteSent(o, session.DoWithTimeout(ctx, func(ctx context.Context) error {
		switch {
		case in.Manage != nil:
			return s.manage(ctx, *in.Manage)
		case in.Number != nil:
			return s.backend.Tree.SetNumber(ctx, w, in.Number.Ref, in.Number.Number)
		case in.Select != nil:
			return s.backend.Tree.Select(ctx, w, in.Select.Ref, in.Select.Span)
		case in.Focus != "":
			return s.backend.Tree.Focus(ctx, w, in.Focus)
		}
		return s.backend.Tree.Reveal(ctx, w, in.Reveal)
	}))
}

// noteSent passes on the result of a request for input. After any failure but the two that
// promise that nothing went out, it may have, and so counts as sent.
func noteSent(o *plan.Outcome, err error) error {
	o.Sent = o.Sent || !errors.Is(err, platform.ErrInterrupted) && !errors.Is(err, platform.ErrUnsupported)
	return err
}

// verify looks for the effect that the plan expects.
func (s *sender) verify(ctx context.Context, scope *session.Scope, before *scene.Scene, p plan.Plan, o *plan.Outcome) error {
	switch {
	case p.Expect.Text != nil:
		return s.readBack(ctx, before, *p.Expect.Text, p.Input.Text.Text, o)
	case p.Expect.MovesFocus && before.Lag > 0 && scope.CurrentID() == s.window.ID:
		return s.awaitFocusMove(ctx, before, p.Target.Ref)
	case p.Expect.TakesFocus && p.Input.Click.Action == "" && !o.Changed && !o.Working:
		now, err := s.view.Focused(ctx, before)
		o.Unconfirmed = err == nil && now.Ref != p.Target.Ref
	case p.Background && !p.Preparatory && !o.Changed:
		return refusal.New(refusal.Unavailable, "sent in the background, but no effect was seen; the application may ignore such input. Observe, and if nothing happened call again without delivery")
	}
	return nil
}

func (s *sender) manage(ctx context.Context, m step.Manage) error {
	screen, w := s.backend.Screen, s.window
	switch m.Action {
	case step.FocusWindow:
		return screen.Activate(ctx, w)
	case step.MinimizeWindow:
		return screen.SetState(ctx, w, platform.Minimized)
	case step.MaximizeWindow:
		return screen.SetState(ctx, w, platform.Maximized)
	case step.RestoreWindow:
		return screen.SetState(ctx, w, platform.Restored)
	case step.CloseWindow:
		return screen.CloseWindow(ctx, w)
	}
	bounds := w.Bounds
	if m.Place != nil {
		bounds = bounds.Add(m.Place.Sub(bounds.Min))
	}
	if m.Size != nil {
		bounds.Max = bounds.Min.Add(*m.Size)
	}
	return screen.SetBounds(ctx, w, bounds)
}

// Launch carries out a plan that starts an application. await says whether a window came of it.
func (e *Executor) Launch(ctx context.Context, v *session.View, p plan.Plan, await func(platform.Process) error) error {
	backend, err := e.opened()
	if err != nil {
		return err
	}
	_, err = judged(ctx, v, p.Evidence, func(o *plan.Outcome) error {
		process, err := backend.Apps.Launch(ctx, p.Input.Launch.App, p.Input.Launch.Open)
		if o.Sent = err == nil; o.Sent {
			err = await(process)
		}
		o.Changed = err == nil
		return err
	})
	return err
}

// Clipboard carries out a plan that reads or writes the clipboard, and gives what that then holds.
func (e *Executor) Clipboard(ctx context.Context, v *session.View, p plan.Plan) (plan.Outcome, error) {
	backend, err := e.opened()
	if err != nil {
		return plan.Outcome{}, err
	}
	in := p.Input.Clipboard
	return judged(ctx, v, p.Evidence, func(o *plan.Outcome) error {
		o.Sent, o.Changed = true, true
		return session.DoWithTimeout(ctx, func(ctx context.Context) (err error) {
			if in.Write {
				if err := backend.Clipboard.Write(ctx, in.Text); err != nil {
					return err
				}
			}
			if o.Text, err = backend.Clipboard.Read(ctx); err == nil && in.Write && scene.EvenOut(o.Text) != scene.EvenOut(in.Text) {
				return refusal.New(refusal.TextMismatch, "another application took the clipboard over. Write it again")
			}
			return err
		})
	})
}
