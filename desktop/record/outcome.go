package record

import (
	"context"
	"slices"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/platform"
	"deskhand/safety/secret"
	"deskhand/trace"
)

// lateLimit is how long after a step a change still counts as its effect: a slow server's answer,
// and a model's turn to look for it.
const lateLimit = 30 * time.Second

// effects compares the desktop with what the step found.
func (s *Step) effects(ctx context.Context, asked step.Step, target platform.Element) []trace.Effect {
	v, before, effects := s.scope.View, s.before, s.windowEffects()
	switch asked.(type) {
	case step.Scroll, step.Manage: // what these bring into view depends on the window's size
		return effects
	}
	if !before.HasTree {
		if len(effects) == 0 && s.outcome.Changed {
			return []trace.Effect{{Repaints: true}}
		}
		return effects
	}
	after, err := v.Scene(ctx, s.windowAfter())
	if err != nil {
		return effects
	}
	c := comparison{before: before, after: after, target: target.Ref, selector: s.record.Target, typed: s.record.Arguments.Text("text"), working: s.outcome.Working}
	if s.first != nil {
		for _, control := range s.first.Evidence.Controls {
			c.tips = append(c.tips, control.Hints)
		}
	}
	switch seen := v.Snapshot(after.Window); {
	case after.Key() == before.Key():
	case len(scene.MissingFrom(s.windows, []platform.Window{after.Window})) > 0:
		c.before = scene.New(after.Window, after.Space, platform.Reading{})
	case seen != nil && !seen.Scene.ByOCR:
		c.before = seen.Scene
	default:
		return effects
	}
	if to := s.record.To; to != nil {
		effects = append(effects, c.arrival(target, to.Name)...)
	}
	return append(effects, c.effects()...)
}

func (s *Step) windowEffects() (effects []trace.Effect) {
	v, own := s.scope.View, s.before.Window
	for _, w := range scene.MissingFrom(s.windows, v.Windows) {
		if scene.IsAppWindow(w) && v.Allowed(w) && (scene.Related(w, own) || w.ID == s.scope.CurrentID()) {
			effects = append(effects, trace.Effect{Opens: new(secret.Mask(w.Title))})
		}
	}
	if w, _ := v.Window(own.ID); !v.IsOpen(s.before.Key()) {
		effects = append(effects, trace.Effect{Closes: true})
	} else if w.Title != own.Title && v.Allowed(w) && !s.outcome.Working {
		effects = append(effects, trace.Effect{Title: new(secret.Mask(w.Title)), Was: s.record.Window.Title})
	}
	return effects
}

// awaitLateEffects lets the agent's next looks correct the step's effects. Its answer may have had
// nothing yet, or only "Saving…", and a routine should wait for what the agent went on to see.
// If the application was still working, the next step's start is such a look too.
func (s *Step) awaitLateEffects(asked step.Step, target platform.Element) {
	early, unfinished := s.record.Effects, s.outcome.Working
	s.scope.View.OnObserving(unfinished, func(ctx context.Context, v *session.View, now *scene.Scene) {
		after := time.Since(s.record.Time)
		if after > lateLimit || now.Busy || !now.HasTree || !scene.Related(now.Window, s.before.Window) {
			return
		}
		s.scope, s.outcome.Working = session.NewScope(v), false
		late := s.effects(ctx, asked, target)
		lasted := slices.ContainsFunc(early, func(e trace.Effect) bool {
			return e.Gone == nil && slices.ContainsFunc(late, func(other trace.Effect) bool { return other.String() == e.String() })
		})
		// A notice that has faded since is better evidence than its going.
		if slices.ContainsFunc(late, func(e trace.Effect) bool { return e.Gone == nil || len(early) == 0 }) && (unfinished || !lasted) {
			s.call.Correct(late, after)
		}
	})
}
