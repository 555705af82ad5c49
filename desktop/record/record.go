// Package record tells a call's trace what each of its steps met: the target as another process
// could find it, the effects and a picture. It only reads the desktop.
package record

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/safety/secret"
	"deskhand/trace"
)

// Step follows one step from its start to its end. A nil Step records nothing.
type Step struct {
	call   *trace.Call
	scope  *session.Scope
	record trace.Step
	// windows were open when it began.
	windows []platform.Window
	// before is the reading that its first plan was made on, and first is the first plan that the model asked for.
	before *scene.Scene
	first  *plan.Plan
	// outcome sums up those of its plans.
	outcome plan.Outcome
}

// Begin starts the record of the call's step at an index, if the call is traced.
func Begin(ctx context.Context, scope *session.Scope, index int, resumed bool) *Step {
	call := trace.CallOf(ctx)
	if call == nil {
		scope.View.StopObserving(ctx)
		return nil
	}
	s := &Step{call: call, scope: scope, record: call.Step(index), windows: scope.View.Windows}
	s.record.Verdict, s.record.Resumed = safety.VerdictAllowed, resumed
	if s.record.Action() == "wait" {
		s.pictureStepBefore()
	} else {
		scope.View.StopObserving(ctx) // what changes from here on is no longer the last step's doing
	}
	return s
}

// pictureStepBefore gives the step before its picture, if this one sends no input whose capture it could share.
func (s *Step) pictureStepBefore() { s.scope.View.ShareCapture(platform.WholeScreen, nil) }

// Before notes a plan that is about to be judged.
func (s *Step) Before(ctx context.Context, p plan.Plan) {
	// What scrolls into view on the way to a target is no effect of the step.
	if s == nil || p.Preparatory && p.Evidence.Verb == safety.Scroll {
		return
	}
	if s.before == nil {
		s.before, _ = s.scope.View.Scene(ctx, p.Window.ID) // the executor meets the same failure
	}
	if s.first == nil && !p.Preparatory {
		s.first = &p
	}
}

// After notes what came of a plan. doubted: it needed the owner's approval or grant.
func (s *Step) After(p plan.Plan, o plan.Outcome, doubted bool) {
	if s == nil || !o.Sent {
		return
	}
	if doubted {
		s.record.Verdict = safety.VerdictApproved
	}
	s.outcome.Sent, s.outcome.Changed = s.outcome.Sent || !p.Preparatory, s.outcome.Changed || o.Changed && !p.Preparatory
	s.outcome.Frozen, s.outcome.Working = o.Frozen, o.Working
}

// End records the step. last: its call has no more steps.
func (s *Step) End(ctx context.Context, asked step.Step, result plan.Result, err error, last bool) {
	if s == nil {
		return
	}
	s.pictureStepBefore()
	s.scope.View.StopObserving(ctx) // what came during a wait is the doing of the step before it
	readable := s.scope.View.Usable() && ctx.Err() == nil && s.outcome.Frozen == ""
	s.noteWindow(result)
	target := s.noteTargets(asked, result)
	switch {
	case err != nil && s.outcome.Sent:
		s.record.Outcome = trace.Partial
	case err != nil:
		s.record.Outcome = trace.NotSent
	case !s.outcome.Sent:
		s.record.Outcome = trace.Done
	case s.outcome.Changed:
		s.record.Outcome = trace.Changed
	default:
		s.record.Outcome = trace.Unchanged
		click, isClick := asked.(step.Click)
		// In a page, any text may have a script behind it.
		onText := scene.IsStatic(target) && !scene.Acts(target) && s.before != nil && s.before.HasTree && !s.before.InPage(target)
		s.record.Missed = isClick && click.Manner() == "" && onText && !scene.IsOCR(target.Ref)
	}
	if err == nil && readable && s.before != nil {
		s.record.Effects = s.effects(ctx, asked, target)
		if s.first != nil && (s.outcome.Working || last && (s.first.Activates() || s.first.Expect.Submits || s.first.Input.Keys != nil)) {
			s.awaitLateEffects(asked, target)
		}
	}
	s.add(ctx, err, target.Ref, readable, last || err != nil)
}

// Launched records a launch.
func (s *Step) Launched(ctx context.Context, err error) {
	if s == nil {
		return
	}
	s.record.Outcome = trace.NotSent
	if w, open := s.scope.View.Window(s.scope.CurrentID()); err == nil && open {
		s.record.Outcome, s.record.Window = trace.Changed, windowOf(w)
		if now, err := s.scope.View.Scene(ctx, w.ID); err != nil || !titleLags(now) {
			s.record.Effects = []trace.Effect{{Title: &s.record.Window.Title}}
		}
	}
	s.add(ctx, err, "", err == nil, true)
}

// titleLags reports whether a browser has yet to take its page's title, and so has one, such as
// "Untitled", that a replay would never see.
func titleLags(s *scene.Scene) bool {
	page, _ := s.Element(s.PageRef())
	return s.Browser && (page.Name == "" || !strings.Contains(s.Window.Title, page.Name))
}

func windowOf(w platform.Window) trace.Window {
	return trace.Window{ID: uint64(w.ID), App: secret.Mask(w.App), Title: secret.Mask(w.Title)}
}

func (s *Step) noteWindow(result plan.Result) {
	v := s.scope.View
	if s.before != nil {
		s.record.Window = windowOf(s.before.Window)
	} else if w, open := v.Window(s.scope.CurrentID()); open && !result.NoWindow && slices.Contains(s.scope.Touched, w.ID) && v.Allowed(w) {
		s.record.Window = windowOf(w)
	}
}

// find gives the element that the model knows by a number, as it was before the step.
func (s *Step) find(number int) (*trace.Selector, platform.Element) {
	v := s.scope.View
	shown, known := v.Numbers().Lookup(number)
	if !known {
		return nil, platform.Element{}
	}
	scenes := []*scene.Scene{s.before}
	if w, open := v.Window(shown.Window.ID); open && v.Snapshot(w) != nil {
		scenes = append(scenes, v.Snapshot(w).Scene) // it has OCR's text, and the other end of a drag
	}
	for _, in := range scenes {
		if in == nil || in.Key() != shown.Window {
			continue
		}
		if e, ok := in.Element(shown.Selector.Ref); ok {
			return describe(in, e), e
		}
	}
	e := platform.Element{Ref: shown.Selector.Ref, Role: shown.Selector.Role, Name: shown.Selector.Name}
	return new(named(e)), e
}

// noteTargets pairs the step's targets with the arguments that named them, and gives the first.
func (s *Step) noteTargets(asked step.Step, result plan.Result) (first platform.Element) {
	r := &s.record
	aims := list.Filter(r.Aims(), func(a trace.Aim) bool {
		return r.Arguments[a.Prefix+"element"] != nil || r.Arguments.Text(a.Prefix+"label") != "" || r.Arguments[a.Prefix+"x"] != nil
	})
	for i, aim := range aims {
		var target plan.Named
		if numbers := asked.Elements(); i < len(result.Targets) {
			target = result.Targets[i]
		} else if i < len(numbers) {
			target.Number = numbers[i]
		}
		selector, e := s.find(cmp.Or(target.On, &target).Number)
		if target.Point == nil || standsForPoint(e) {
			if *aim.Selector = selector; i == 0 {
				first = e
			}
		} else if s.before != nil {
			r.Window.Size = s.before.Space.String()
		}
	}
	if _, isMenu := asked.(step.Menu); isMenu && len(aims) == 0 && len(result.Targets) > 0 {
		_, first = s.find(result.Targets[0].Number)
	}
	if p := s.first; len(aims) == 0 && p != nil && s.before != nil {
		e, _ := s.before.Element(p.Target.Ref)
		pressed := p.Input.Keys != nil && len(p.Condition.Unchanged) == 1 && p.Condition.Unchanged[0].Is(e) && !scene.IsMenuPart(e)
		if pressed || p.Input.Text != nil && (scene.IsField(e) || scene.IsSheetCell(e)) {
			r.Focus, first = &trace.Selector{Role: RoleOf(e), Name: abridge(e.Name)}, e
		}
	}
	return first
}

// windowAfter gives the window that the step left the agent in.
func (s *Step) windowAfter() platform.WindowID {
	if s.scope.OnScreen {
		return platform.WindowID(s.record.Window.ID)
	}
	return s.scope.CurrentID()
}
