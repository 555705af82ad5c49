package run

import (
	"context"
	"slices"
	"time"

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
	var deep deepSearch
	for began := time.Now(); ; {
		if time.Since(began) >= limit && deep.took < reportReserve/2 {
			deep.next = began // the last look is a thorough one
		}
		met, err := r.met(ctx, w, &deep)
		// A window that does not exist shows nothing, so it can be waited for too.
		result := plan.Result{Waited: time.Since(began), NoWindow: refusal.Is(err, refusal.NotFound), Where: deep.where}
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

// deepSearch paces the search of whole texts, which costs the application far more than a look at the screen.
type deepSearch struct {
	next time.Time
	took time.Duration
	// where is the place off screen where the text last was.
	where string
}

const (
	// deepPause is the least time between two such searches.
	deepPause = time.Second
	// deepShare leaves the application that many times as long to itself as a search took.
	deepShare = 4
)

// met looks once.
func (r *runner) met(ctx context.Context, w step.Wait, deep *deepSearch) (bool, error) {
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
	unread := s.Incomplete != "" || s.NoOCR != nil
	if w.Gone != "" && (unread || r.shows(s, w.Gone)) {
		deep.where = ""
		return false, nil
	}
	met := w.Text == "" || r.shows(s, w.Text)
	if s.HasTree && !s.ByOCR && (!met || w.Gone != "") {
		if time.Now().Before(deep.next) {
			return false, nil
		}
		began := time.Now()
		met = r.metOffscreen(ctx, s, w, met, deep)
		deep.took = time.Since(began)
		deep.next = time.Now().Add(max(deepPause, deepShare*deep.took))
	} else {
		deep.where = ""
	}
	r.record.Working = r.record.Working && !met
	return met, nil
}

func (r *runner) metOffscreen(ctx context.Context, s *scene.Scene, w step.Wait, shown bool, deep *deepSearch) bool {
	texts := s.LongTexts()
	if _, ok := s.MainContent(); !ok {
		texts = append(texts, platform.Element{}) // screen_read gives the whole window then
	}
	if deep.where = ""; w.Gone != "" {
		// What has scrolled out of a terminal has gone.
		found, incomplete := r.view.SearchText(ctx, s, w.Gone, slices.DeleteFunc(slices.Clone(texts), scene.HasRole(platform.Terminal))...)
		if deep.where = r.placeOf(s, found); len(found) > 0 || incomplete != "" {
			return false
		}
	}
	if !shown {
		found, _ := r.view.SearchText(ctx, s, w.Text, texts...)
		if len(found) == 0 {
			return false
		}
		// It may have come on screen since the last look, and then the answer should list it.
		if now, err := r.view.Reread(ctx, s.Window.ID); err != nil || !r.shows(now, w.Text) {
			deep.where = r.placeOf(s, found)
		}
	}
	return true
}

func (r *runner) placeOf(s *scene.Scene, found []session.Found) string {
	if len(found) == 0 {
		return ""
	}
	f := found[0]
	if f.In.Ref == "" {
		return "in the window's text: " + words.Quote(f.Hits[0].Excerpt, words.MaxProse)
	}
	return "on " + words.Place(f.Hits[0], f.In.Role, f.Text) + " in " + r.view.Mention(s, f.In) + ": " + words.Quote(f.Hits[0].Excerpt, words.MaxProse)
}

// shows reports whether text is in a title, or in what is listed.
func (r *runner) shows(s *scene.Scene, text string) bool {
	// A title does not come through the tree, so it has not been masked.
	titled := func(w platform.Window) bool {
		return scene.Mentions(platform.Element{Name: secret.Mask(w.Title)}, text)
	}
	if titled(s.Window) || s.Window.ID == platform.WholeScreen && slices.ContainsFunc(list.Filter(r.view.Windows, r.view.Allowed), titled) {
		return true
	}
	return slices.ContainsFunc(s.Listed, func(e platform.Element) bool { return scene.Mentions(e, text) })
}
