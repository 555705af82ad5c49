package desktop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskhand/internal/refusal"
	"deskhand/platform"
)

const (
	// reportReserve is what a wait leaves of its call's time, to read the window and answer.
	reportReserve = 3 * time.Second
	// waitPoll spaces the readings of a wait for text, which cost the application work too.
	waitPoll = 150 * time.Millisecond
)

// Wait lets time pass or, with Text or Gone, waits for a window to show or lose some text.
type Wait struct {
	Window   string
	Duration time.Duration
	Text     string
	Gone     string
}

// Check implements Step.
func (Wait) Check() error { return nil }

// clamp shortens a wait that would outlast its call, and says so.
func (w Wait) clamp(ctx context.Context) (time.Duration, string) {
	deadline, ok := ctx.Deadline()
	if left := max(time.Until(deadline)-reportReserve, 0).Round(100 * time.Millisecond); ok && left < w.Duration {
		return left, fmt.Sprintf(" (clamped from %d ms, since hosts give up on a call at 60 s)", w.Duration.Milliseconds())
	}
	return w.Duration, ""
}

// onlyTime reports whether the wait needs no window.
func (w Wait) onlyTime() bool { return w.Text == "" && w.Gone == "" }

// pass lets the time go by in the way given.
func (w Wait) pass(ctx context.Context, wait func(context.Context, time.Duration) error) (string, error) {
	limit, clamped := w.clamp(ctx)
	return fmt.Sprintf("waited %d ms%s", limit.Milliseconds(), clamped), wait(ctx, limit)
}

func (w Wait) do(ctx context.Context, r *run) (string, error) {
	if w.onlyTime() {
		return w.pass(ctx, r.idle)
	}
	limit, clamped := w.clamp(ctx)
	begun := time.Now()
	for {
		met, err := w.met(ctx, r)
		// A window that does not exist shows nothing, so it can be waited for too.
		var why string
		if refusal.Is(err, refusal.NotFound) {
			met, why = w.Text == "", " (no such window is open)"
		} else if err != nil {
			return "", err
		}
		if met {
			return fmt.Sprintf("after %d ms, %s%s", time.Since(begun).Milliseconds(), w.condition("shows", "is gone"), why), nil
		}
		if time.Since(begun) >= limit {
			r.outdated = true
			return "", refusal.New(refusal.Timeout, "after %d ms%s, %s%s. Wait again, or look at what is there",
				limit.Milliseconds(), clamped, w.condition("has not shown", "is still there"), why)
		}
		if err := r.idle(ctx, min(waitPoll, limit-time.Since(begun))); err != nil {
			return "", err
		}
	}
}

func (w Wait) condition(ofText, ofGone string) string {
	var parts []string
	if w.Text != "" {
		parts = append(parts, quote(w.Text, maxName)+" "+ofText)
	}
	if w.Gone != "" {
		parts = append(parts, quote(w.Gone, maxName)+" "+ofGone)
	}
	return strings.Join(parts, ", ")
}

// met looks once.
func (w Wait) met(ctx context.Context, r *run) (bool, error) {
	window, err := r.chooseToWatch(ctx, w.Window)
	if err != nil {
		return false, err
	}
	r.onScreen, r.vouched[window.ID] = window.ID == platform.WholeScreen, true
	r.activate(window.ID)
	s, err := r.sceneOf(ctx, window.ID)
	if err != nil {
		return false, err
	}
	if !s.hasTree || r.modeOf(window.ID) == VisionMode {
		s = r.withOCR(ctx, s)
	}
	shows := func(text string) bool { return r.shows(ctx, s, text) }
	// What could not be read is not known to be gone.
	sure := s.Incomplete == "" && s.noOCR == nil
	return (w.Text == "" || shows(w.Text)) && (w.Gone == "" || sure && !shows(w.Gone)), nil
}

// chooseToWatch gives the window of a step that sends it no input, and so needs no snapshot.
func (r *run) chooseToWatch(ctx context.Context, name string) (platform.Window, error) {
	if name == "" && r.hasActive {
		return r.byID(ctx, r.active)
	}
	return r.chooseToLook(ctx, name)
}

func (r *run) shows(ctx context.Context, s *scene, text string) bool {
	titled := func(w platform.Window) bool { return mentions(platform.Element{Name: w.Title}, text) }
	if titled(s.window) || s.window.ID == platform.WholeScreen && slices.ContainsFunc(filter(r.windows, r.allowed), titled) {
		return true
	}
	return slices.ContainsFunc(s.listed, func(e platform.Element) bool {
		if len([]rune(e.Value)) >= platform.MaxValue && e.Role == platform.Text {
			e.Value, _ = r.system.Tree.Text(ctx, s.window, e.Ref, maxRead) // unread, it shows nothing
		}
		return mentions(e, text)
	})
}
