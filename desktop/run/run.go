// Package run takes a call's steps in order. For each it has plans resolved and executed until
// the step is done, and it keeps the place of a call that is held for approval.
package run

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"time"

	"deskhand/desktop/execute"
	"deskhand/desktop/plan"
	"deskhand/desktop/record"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// stepPatience is how long a step waits for a control that the step before may bring up or enable.
const stepPatience = 2 * time.Second

// runner is one call's steps on their way.
type runner struct {
	view     *session.View
	scope    *session.Scope
	resolver *resolve.Resolver
	executor *execute.Executor

	record plan.Record
	// hurried: the next step finds its own target, so this one need not wait for a late effect.
	hurried bool
	// typedInto is the field that the last input went to, if that was text.
	typedInto field
	// progress is what a hold would have to remember.
	progress progress
	// resumed is the hold that this call goes on from, until its plan has gone through.
	resumed *resumption
	// refused is the last plan that the guard did not let through.
	refused plan.Plan
	// traced follows the step under way.
	traced *record.Step
}

type field struct {
	plan.Selector
	window scene.WindowKey
}

func newRunner(scope *session.Scope, executor *execute.Executor) *runner {
	r := &runner{view: scope.View, scope: scope, executor: executor}
	r.resolver = resolve.New(scope, stage{r})
	return r
}

// Steps runs steps until one fails. The record says how far they got, also after an error.
func Steps(ctx context.Context, scope *session.Scope, executor *execute.Executor, steps []step.Step) (plan.Record, error) {
	r := newRunner(scope, executor)
	call := callID(r.view.Desktop(), steps)
	if err := r.resume(ctx, call, steps); err != nil {
		return r.record, err
	}
	for i := r.record.Next(); i < len(steps); i++ {
		r.hurried = clicksElsewhere(steps[i], steps[i+1:])
		r.traced = record.Begin(ctx, scope, i, r.record.Delivered > 0)
		result, err := r.attempt(ctx, steps[i])
		r.traced.End(ctx, steps[i], result, err, i == len(steps)-1)
		if err != nil {
			return r.record, cmp.Or(r.keepPlace(ctx, call, steps, err), err)
		}
		result.Step = steps[i]
		r.record.Results, r.record.Delivered = append(r.record.Results, result), 0
	}
	return r.record, nil
}

func clicksElsewhere(current step.Step, rest []step.Step) bool {
	this, ok := current.(step.Click)
	if !ok || len(rest) == 0 {
		return false
	}
	next, ok := rest[0].(step.Click)
	return ok && next.Point == nil && next.Target != this.Target
}

// attempt does a step. After an earlier one it tries again for a while, as long as nothing was sent.
func (r *runner) attempt(ctx context.Context, s step.Step) (plan.Result, error) {
	sent := r.record.Sent
	for deadline := time.Now().Add(stepPatience); ; {
		result, err := r.do(ctx, s)
		early := refusal.Is(err, refusal.NotFound) || refusal.Is(err, refusal.Disabled)
		if !early || sent == 0 || r.record.Sent != sent || time.Now().After(deadline) {
			return result, err
		}
		if err := r.scope.Yield(ctx, session.PollInterval); err != nil {
			return result, err
		}
	}
}

func (r *runner) do(ctx context.Context, s step.Step) (plan.Result, error) {
	switch s := s.(type) {
	case step.Click:
		return r.click(ctx, s)
	case step.Move:
		return r.move(ctx, s)
	case step.Scroll:
		return r.scroll(ctx, s)
	case step.Drag:
		return r.drag(ctx, s)
	case step.Menu:
		return r.menu(ctx, s)
	case step.Type:
		if s.Secret != "" {
			return r.typeSecret(ctx, s)
		}
		return r.typeText(ctx, s)
	case step.Set:
		return r.set(ctx, s)
	case step.Select:
		return r.selectText(ctx, s)
	case step.Key:
		return r.key(ctx, s)
	case step.Wait:
		return r.wait(ctx, s)
	case step.Manage:
		return r.manage(ctx, s)
	}
	return plan.Result{}, fmt.Errorf("no way to run a %T", s)
}

// execute hands a plan to the executor, and keeps account of what came of it.
func (r *runner) execute(ctx context.Context, p plan.Plan) (plan.Outcome, error) {
	p.Expect.Hurried = r.hurried
	r.resolver.AddCommand(ctx, &p)
	r.traced.Before(ctx, p)
	doubted := r.view.Guard.Doubts(p.Evidence)
	if doubted {
		r.resolver.CompleteForm(ctx, &p)
		r.resolver.CompleteRow(ctx, &p)
	}
	p.Condition.Astray = cmp.Or(p.Condition.Astray, r.astrayFromHold(p))
	o, err := r.executor.Run(ctx, r.scope, p)
	r.record.Add(p, o)
	r.traced.After(p, o, doubted)
	if !o.Sent {
		r.refused = p
		return o, err
	}
	r.resolver.NoteInput(p, o)
	if p.Expect.Text != nil {
		r.typedInto = field{p.Target, p.Window}
	} else if p.Input.Keys == nil || !p.Preparatory {
		r.typedInto = field{}
	}
	// A press that timed out may not have arrived, so its call keeps its place.
	if !p.Preparatory && (err == nil || o.Changed || o.Delivered > 0) {
		r.progress.note(p, r.record, o)
		err = cmp.Or(err, r.passed(ctx))
	}
	return o, err
}

// stage lets the resolver bring a target into view and point at it, and nothing else.
type stage struct{ r *runner }

func (s stage) Raise(ctx context.Context, w platform.Window) error {
	return s.r.executor.Raise(ctx, s.r.view, w)
}

func (s stage) Slide(ctx context.Context, w platform.Window, by image.Point) error {
	err := s.r.executor.Slide(ctx, s.r.view, w, by)
	if now, open := s.r.view.Window(w.ID); open && now.Bounds != w.Bounds {
		s.r.record.Slid = true
	}
	return err
}

func (s stage) Point(ctx context.Context, w platform.Window, at image.Point, width int, background bool) (image.Point, error) {
	return s.r.executor.Point(ctx, s.r.view, w, at, width, background)
}

func (s stage) Reveal(ctx context.Context, in *scene.Scene, ref platform.Ref) error {
	return s.scroll(ctx, in, plan.Input{Reveal: ref})
}

func (s stage) Wheel(ctx context.Context, in *scene.Scene, at, notches image.Point) error {
	return s.scroll(ctx, in, plan.Input{Wheel: &plan.Wheel{At: at, Notches: notches}})
}

func (s stage) scroll(ctx context.Context, in *scene.Scene, input plan.Input) error {
	p := s.r.resolver.Plan(in, safety.Action{Verb: safety.Scroll}, input)
	p.Preparatory = true
	_, err := s.r.execute(ctx, p)
	return err
}
