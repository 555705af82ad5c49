// Package record tells a call's trace what each of its steps met: the target as another process
// could find it, the effects and a picture. It only reads the desktop.
package record

import (
	"cmp"
	"context"
	"slices"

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
		return nil
	}
	s := &Step{call: call, scope: scope, record: call.Step(index), windows: scope.View.Windows}
	s.record.Verdict, s.record.Resumed = safety.VerdictAllowed, resumed
	return s
}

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
		onText := scene.IsStatic(target) && !scene.IsOCR(target.Ref) && s.before != nil && !s.before.InPage(target)
		s.record.Missed = isClick && click.Manner() == "" && onText && !s.first.Activates()
	}
	if err == nil && readable && s.before != nil {
		s.noteEffects(ctx, asked, target)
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
		s.record.Effects = []trace.Effect{{Title: &s.record.Window.Title}}
	}
	s.add(ctx, err, "", err == nil, true)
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

func (s *Step) noteEffects(ctx context.Context, asked step.Step, target platform.Element) {
	v, before, r := s.scope.View, s.before, &s.record
	for _, w := range scene.MissingFrom(s.windows, v.Windows) {
		if scene.IsAppWindow(w) && v.Allowed(w) && (scene.Related(w, before.Window) || w.ID == s.scope.CurrentID()) {
			r.Effects = append(r.Effects, trace.Effect{Opens: new(secret.Mask(w.Title))})
		}
	}
	if w, _ := v.Window(before.Window.ID); !v.IsOpen(before.Key()) {
		r.Effects = append(r.Effects, trace.Effect{Closes: true})
	} else if w.Title != before.Window.Title && v.Allowed(w) && !s.outcome.Working {
		r.Effects = append(r.Effects, trace.Effect{Title: new(secret.Mask(w.Title)), Was: r.Window.Title})
	}
	switch asked.(type) {
	case step.Scroll, step.Manage: // what these bring into view depends on the window's size
		return
	}
	if !before.HasTree {
		if len(r.Effects) == 0 && s.outcome.Changed {
			r.Effects = []trace.Effect{{Repaints: true}}
		}
		return
	}
	// While an application works, what it shows is only on its way.
	after, err := v.Scene(ctx, s.windowAfter())
	if err != nil || s.outcome.Working {
		return
	}
	c := comparison{before: before, after: after, target: target.Ref, selector: r.Target, typed: r.Arguments.Text("text")}
	switch seen := v.Snapshot(after.Window); {
	case after.Key() == before.Key():
	case len(scene.MissingFrom(s.windows, []platform.Window{after.Window})) > 0:
		c.before = scene.New(after.Window, after.Space, platform.Reading{})
	case seen != nil && !seen.Scene.ByOCR:
		c.before = seen.Scene
	default:
		return
	}
	r.Effects = append(r.Effects, c.effects()...)
}

// windowAfter gives the window that the step left the agent in.
func (s *Step) windowAfter() platform.WindowID {
	if s.scope.OnScreen {
		return platform.WindowID(s.record.Window.ID)
	}
	return s.scope.CurrentID()
}
