package desktop

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"deskhand/platform"
	"deskhand/safety"
)

const (
	// quietTime without news ends a burst of activity: two frames at 60 Hz.
	quietTime = 34 * time.Millisecond
	// burstLimit is when to read the window though news keeps coming.
	burstLimit = 400 * time.Millisecond
	// reactionLimit is how long an application that has shown nothing gets to start, before
	// the answer is "no visible change". Timers for submenus and search fields are just under it.
	reactionLimit = 300 * time.Millisecond
	// commandLimit is the same for a button in a dialog or a web page, which may have a disk or
	// a server to wait for, or one pressed by key, which GTK shows for 250 ms before it acts.
	commandLimit = 900 * time.Millisecond
	// windowLimit is how long a promised dialog may take to appear, or a page or a new application to fill.
	windowLimit = 2500 * time.Millisecond
	// settleLimit is when to report a window that never stops changing, such as a running log.
	settleLimit = 1500 * time.Millisecond
	// animationSlack lets an animation's repaints wobble, in pixels, and still count as one place.
	animationSlack = 8
	// maxPlaces bounds the list of repainted places in a window that is all movement.
	maxPlaces = 64
)

// watcher sorts an application's signs of life into news and mere animation. A caret, a
// spinner or a fading highlight repaints one small place again and again: only the first
// time is news.
type watcher struct {
	screen, tree <-chan platform.Change
	view         image.Rectangle
	places       []image.Rectangle
	// sweeping: a large place was repainted again, as in scrolling.
	sweeping bool
}

func (r *run) watch(ctx context.Context, s *scene) (w *watcher, err error) {
	w = &watcher{view: s.window.View()}
	if w.screen, err = r.system.Screen.Watch(ctx, s.window); err != nil && !errors.Is(err, platform.ErrUnsupported) {
		return nil, err
	}
	if s.Lag > 0 {
		w.tree, _ = r.system.Tree.Watch(ctx, s.window) // without it, Lag alone is waited out
	}
	return w, nil
}

func (w *watcher) isNews(c platform.Change) bool {
	if c.Kind != platform.PixelsChanged {
		return true
	}
	if !slices.ContainsFunc(w.places, c.Area.In) && len(w.places) < maxPlaces {
		w.places = append(w.places, c.Area.Inset(-animationSlack))
		return true
	}
	w.sweeping = w.sweeping || 8*area(c.Area) > area(w.view)
	return false
}

// news waits up to d for news, and takes in all that has already come.
func (w *watcher) news(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	found := false
	for {
		timeUp := timer.C
		if len(w.screen)+len(w.tree) > 0 {
			timeUp = nil
		} else if found {
			return true
		}
		select {
		case c, ok := <-w.screen:
			if !ok {
				w.screen = nil
			}
			found = ok && w.isNews(c) || found
		case _, ok := <-w.tree:
			if !ok {
				w.tree = nil
			}
			found = ok || found
		case <-timeUp:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// quiet waits until there has been no news for d.
func (w *watcher) quiet(ctx context.Context, d time.Duration) {
	for limit := time.Now().Add(burstLimit); w.news(ctx, d) && time.Now().Before(limit); {
		continue
	}
}

// settle waits until the application has finished with a stroke, and goes with any window
// that it opened. It reports whether elements or windows changed.
func (r *run) settle(ctx context.Context, w *watcher, before *scene, st stroke) (changed bool, err error) {
	windowsBefore := r.windows
	begun := time.Now()
	err = r.untilStill(ctx, w, before, func(now *scene) time.Duration {
		if len(missingFrom(windowsBefore, r.windows))+len(missingFrom(r.windows, windowsBefore)) > 0 {
			changed = true
			return 0
		}
		changed = !now.same(before) || now.window.Bounds != before.window.Bounds || now.window.State != before.window.State
		patience := r.patience(st, before, now, changed || !before.hasTree && len(w.places) > 0)
		changed = changed || now.focus() != before.focus() && !st.presses()
		return patience - time.Since(begun)
	})
	if err != nil || r.frozen != "" {
		return changed, err
	}
	if _, open := r.window(before.window.ID); !open && before.window.ID != platform.WholeScreen {
		changed = true
	}
	opened := r.follow(windowsBefore, before.window)
	if r.onScreen || r.active == before.window.ID {
		return changed, nil
	}
	// The window that takes over is still drawing, or still busy with the dialog's answer.
	windowsBefore = r.windows
	next, _ := r.window(r.active)
	var patience time.Duration
	if opened && before.hasTree {
		patience = commandLimit
	}
	err = r.awaitWindow(ctx, next, patience)
	r.follow(windowsBefore, next)
	return true, err
}

// patience is how long after a stroke more may still come of it, given what has so far.
func (r *run) patience(st stroke, before, now *scene, reacted bool) time.Duration {
	inDialog := before.window.Kind == platform.DialogWindow
	switch {
	case st.opensWindow && now.dialogs() <= before.dialogs(), before.showsPage() && !now.showsPage() && !now.Narrowed:
		return windowLimit
	case now.Lag > 0 && now.openedDialog(before):
		return commandLimit // a browser ignores clicks on a dialog of its own for the first half second
	case inDialog && !before.hasTree && (st.presses() || st.submits):
		return commandLimit // the repaint so far may be only the button going down
	case reacted, !st.presses() && now.focus() != before.focus():
		return 0
	case st.presses() && (inDialog || st.action.Verb != safety.Click || before.showsPage()):
		return commandLimit
	case r.clickFollows:
		return quietTime
	}
	return reactionLimit
}

// awaitWindow waits until a window has stopped changing, and up to patience for it to have content.
func (r *run) awaitWindow(ctx context.Context, w platform.Window, patience time.Duration) error {
	ctx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	blank := newScene(w, space{}, platform.Reading{})
	watch, err := r.watch(ctx, blank)
	if errors.Is(err, platform.ErrGone) {
		return r.refresh(ctx)
	}
	if err != nil {
		return err
	}
	begun := time.Now()
	return r.untilStill(ctx, watch, blank, func(now *scene) time.Duration {
		loading := slices.ContainsFunc(now.Elements, hasRole(platform.Document)) && !now.showsPage()
		if now.hasTree && !loading || time.Since(begun) > patience {
			return 0
		}
		return pollInterval
	})
}

// untilStill reads a window until a reading is known to be of a window at rest: either
// nothing happened while it was taken, or it equals the one before. more may then ask to
// wait longer for something that has not shown yet.
func (r *run) untilStill(ctx context.Context, w *watcher, start *scene, more func(*scene) time.Duration) error {
	window, lag := start.window, start.Lag
	var last *scene
	for limit := time.Now().Add(settleLimit); ; {
		w.sweeping = false
		// Once before, so that the quiet starts when the input has been read, and once after,
		// since an application that is building a dialog is quiet too.
		err := r.sync(ctx, window)
		if err == nil {
			w.quiet(ctx, max(quietTime, lag))
			err = r.sync(ctx, window)
		}
		if r.frozen = ""; errors.Is(err, platform.ErrFrozen) {
			r.frozen = err.Error()
		} else if err != nil {
			return err
		}
		if err := r.refresh(ctx); err != nil {
			return err
		}
		current, open := r.window(window.ID)
		if r.frozen != "" || !open && window.ID != platform.WholeScreen || !r.allowed(current) {
			return nil
		}
		now, err := r.sceneOf(ctx, window.ID)
		if err != nil {
			return err
		}
		// Two fading highlights far apart look like a sweep too, but move nothing.
		stirred := w.news(ctx, 0) || w.sweeping && !now.sameLayout(start) || now.Lag > lag
		lag = now.Lag
		wait := more(now)
		switch {
		case stirred && (last == nil || !now.same(last)) && time.Now().Before(limit):
		case wait > 0:
			w.news(ctx, wait)
		default:
			return ctx.Err()
		}
		last = now
	}
}

// noteRepaint compares a window's pixels with those from before a stroke.
func (r *run) noteRepaint(ctx context.Context, id platform.WindowID, before *image.RGBA, lit []image.Rectangle) bool {
	s := r.scenes[id]
	if before == nil || s == nil {
		return false
	}
	after, err := r.capture(ctx, s.window)
	if err != nil {
		return false
	}
	area := changedArea(before, after, lit)
	r.repainted[id] = r.repainted[id].Union(area)
	r.highlighted = r.highlighted || area.Empty() && !changedArea(before, after, nil).Empty()
	return !area.Empty()
}
