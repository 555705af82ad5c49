package run

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety/secret"
)

const (
	// reportReserve is what a wait leaves of its call's time, to read the window and answer.
	reportReserve = 3 * time.Second
	// waitPoll spaces the readings of a wait for text, which cost the application work too.
	waitPoll = 150 * time.Millisecond
)

// clamp shortens a wait that would outlast its call.
func clamp(ctx context.Context, d time.Duration) (limit time.Duration, clamped bool) {
	deadline, ok := ctx.Deadline()
	if left := max(time.Until(deadline)-reportReserve, 0).Round(100 * time.Millisecond); ok && left < d {
		return left, true
	}
	return d, false
}

// Pause does a wait that needs no window, with the given way of letting time pass.
func Pause(ctx context.Context, w step.Wait, pass func(context.Context, time.Duration) error) (plan.Result, error) {
	limit, clamped := clamp(ctx, w.Duration)
	return plan.Result{Step: w, Waited: limit, Clamped: clamped}, pass(ctx, limit)
}

func (r *runner) wait(ctx context.Context, w step.Wait) (plan.Result, error) {
	if w.OnlyTime() {
		return Pause(ctx, w, r.scope.Yield)
	}
	limit, clamped := clamp(ctx, w.Duration)
	for began := time.Now(); ; {
		met, err := r.met(ctx, w)
		// A window that does not exist shows nothing, so it can be waited for too.
		result := plan.Result{Waited: time.Since(began), NoWindow: refusal.Is(err, refusal.NotFound)}
		if err != nil && !result.NoWindow {
			return result, err
		}
		if met || result.NoWindow && w.Text == "" {
			return result, nil
		}
		if result.Waited >= limit {
			result.Waited, result.Clamped, r.record.Outdated = limit, clamped, true
			return result, refusal.New(refusal.Timeout, "%s. Wait again, or look at what is there", words.Waited(w, result, "has not shown", "is still there"))
		}
		if err := r.scope.Yield(ctx, min(waitPoll, limit-result.Waited)); err != nil {
			return result, err
		}
	}
}

// met looks once.
func (r *runner) met(ctx context.Context, w step.Wait) (bool, error) {
	window, err := r.scope.ChooseToWatch(ctx, w.Window)
	if err != nil {
		return false, err
	}
	r.scope.Adopt(window)
	s, err := r.view.Scene(ctx, window.ID)
	if err != nil {
		return false, err
	}
	s = r.view.Searchable(ctx, s)
	// What could not be read is not known to be gone.
	sure := s.Incomplete == "" && s.NoOCR == nil
	met := (w.Text == "" || r.shows(ctx, s, w.Text)) && (w.Gone == "" || sure && !r.shows(ctx, s, w.Gone))
	r.record.Working = r.record.Working && !met
	return met, nil
}

func (r *runner) shows(ctx context.Context, s *scene.Scene, text string) bool {
	titled := func(w platform.Window) bool {
		return scene.Mentions(platform.Element{Name: secret.Mask(w.Title)}, text)
	}
	if titled(s.Window) || s.Window.ID == platform.WholeScreen && slices.ContainsFunc(list.Filter(r.view.Windows, r.view.Allowed), titled) {
		return true
	}
	return slices.ContainsFunc(s.Listed, func(e platform.Element) bool {
		if utf8.RuneCountInString(e.Value) >= platform.MaxValue && e.Role == platform.Text {
			e.Value, _ = r.view.LongText(ctx, s.Window, e.Ref, session.MaxText) // unread, it shows nothing
		}
		return scene.Mentions(e, text)
	})
}
