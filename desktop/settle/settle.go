package settle

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/internal/frame"
	"deskhand/platform"
	"deskhand/safety"
)

const (
	// reactionLimit is how long an application that has shown nothing gets to start, before
	// the answer is "no visible change". Timers for submenus and search fields are just under it.
	reactionLimit = 300 * time.Millisecond
	// commandLimit is the same for a button in a dialog or a web page, which may have a disk or
	// a server to wait for, or one pressed by key, which some toolkits show for 250 ms before it acts.
	commandLimit = 900 * time.Millisecond
	// WindowLimit is how long a promised dialog may take to appear, or a page or a new application to fill.
	WindowLimit = 2500 * time.Millisecond
	// flashLimit outlasts the moment for which a button lights up when its key is typed.
	flashLimit = 250 * time.Millisecond
	// pageQuiet is how long a new page must stay the same, since its scripts fill it piece by piece,
	// and a browser may hold changes back from its tree for a third of a second.
	pageQuiet = 600 * time.Millisecond
	// maxHandovers bounds a run of windows that each give way to the next, such as progress dialogs.
	maxHandovers = 4
)

// Watch follows one input from just before it is sent.
type Watch struct {
	scope   *session.Scope
	plan    plan.Plan
	before  *scene.Scene
	windows []platform.Window
	pixels  *image.RGBA
	watcher *watcher

	// began is when the input had been sent, and lastChange when latest first looked as it does.
	began, lastChange time.Time
	latest            *scene.Scene
}

// Begin starts watching the window of a plan, until ctx ends.
func Begin(ctx context.Context, scope *session.Scope, before *scene.Scene, p plan.Plan) (*Watch, error) {
	watcher, err := watch(ctx, scope.View, before)
	if err != nil {
		return nil, err
	}
	if p.Expect.Hurried {
		watcher.quietFor = hurriedQuiet
	}
	// A window that cannot be captured still has its elements to go by.
	pixels, _ := scope.View.Capture(ctx, before.Window)
	scope.View.ShareCapture(before.Window.ID, pixels)
	return &Watch{scope: scope, plan: p, before: before, windows: scope.View.Windows, pixels: pixels, watcher: watcher}, nil
}

// Wait waits until the application has finished with the input, goes with any window that it
// opened, and fills in what changed. It is called once.
func (w *Watch) Wait(ctx context.Context, o *plan.Outcome) error {
	defer frame.Recycle(w.pixels)
	v, before := w.scope.View, w.before
	w.began = time.Now()
	rest, err := w.watcher.untilStill(ctx, v, before, func(now *scene.Scene) time.Duration {
		if w.latest == nil || !now.Same(w.latest) {
			w.lastChange = time.Now()
		}
		w.latest = now
		if len(scene.MissingFrom(w.windows, v.Windows))+len(scene.MissingFrom(v.Windows, w.windows)) > 0 {
			o.Changed, o.Working = true, false
			return 0
		}
		reacted := !now.Same(before) || now.Window.Bounds != before.Window.Bounds || now.Window.State != before.Window.State
		o.Changed = reacted || now.Focus() != before.Focus() && !w.plan.Activates()
		o.Working = now.Busy || w.unfinished(now)
		longer := w.patience(now, reacted || !before.HasTree && len(w.watcher.places) > 0)
		// A page's script holds up neither the browser's pings nor its tree. Nor does that of a
		// window which is built as a page is, such as a mail program's.
		if longer <= 0 && (before.ShowsPage() || before.Browser && !reacted) && (w.plan.Activates() || w.plan.Evidence.Verb == safety.Click && !w.plan.Preparatory || now.Navigated(before)) && v.Computing(ctx, now.Window) {
			limit := WindowLimit
			if o.Working = true; reacted && !now.Navigated(before) {
				limit = commandLimit // some pages are never idle
			}
			return min(limit-time.Since(w.began), spinPause)
		}
		return longer
	})
	if o.Frozen, o.Working = rest.frozen, o.Working || rest.restless; err != nil || o.Frozen != "" {
		return err
	}
	if !v.IsOpen(before.Key()) {
		o.Changed, o.Working = true, false
	}
	if err := w.follow(ctx, o); err != nil {
		return err
	}
	// The screen has no elements to show a change by. Nor is a menu's closing a sign of what its item did.
	if !o.Changed || w.scope.OnScreen || len(before.Window.Popups) > 0 && w.plan.Activates() && !w.plan.Preparatory {
		w.compareWithPixels(ctx, o)
	}
	return nil
}

// unfinished reports whether a window shows that more is to come of the input.
func (w *Watch) unfinished(now *scene.Scene) bool {
	betweenPages := w.before.ShowsPage() && !now.ShowsPage() && !now.Narrowed
	filling := now.Navigated(w.before) && min(time.Since(w.lastChange), time.Since(w.watcher.lastPaint)) < pageQuiet
	loading := w.watcher.spinning() && (w.plan.Activates() || w.plan.Expect.Submits)
	return betweenPages || filling || loading || now.Busy && (!w.before.Busy || now.Navigated(w.before)) || now.LockedUp(w.before)
}

// patience is how much longer more may still come of the input, given what has so far.
func (w *Watch) patience(now *scene.Scene, reacted bool) time.Duration {
	p, before := w.plan, w.before
	left := func(limit time.Duration) time.Duration { return limit - time.Since(w.began) }
	inDialog := before.Window.Kind == platform.DialogWindow
	keyed := p.Input.Keys != nil || p.Input.Text != nil
	switch {
	case p.Expect.OpensWindow && now.Dialogs() <= before.Dialogs():
		return left(WindowLimit)
	case w.unfinished(now):
		return min(left(WindowLimit), spinPause)
	case now.Browser && now.OpenedDialog(before):
		return left(commandLimit) // a browser ignores clicks on a dialog of its own for the first half second
	case inDialog && !before.HasTree && (p.Activates() || p.Expect.Submits):
		return left(commandLimit) // the repaint so far may be only the button going down
	case inDialog && p.Activates() && p.Expect.Submits && len(scene.Compare(before.Listed, now.Listed).Appeared) == 0:
		return left(commandLimit) // Enter closes a dialog, or brings up a question or a complaint
	case keyed && now.LitUp(before):
		return min(left(flashLimit), quietTime)
	case reacted, !p.Activates() && now.Focus() != before.Focus():
		return 0
	case p.Activates() && (inDialog || p.Evidence.Verb != safety.Click || before.ShowsPage() || before.Browser):
		return left(commandLimit)
	case p.Expect.Hurried:
		return left(quietTime)
	}
	return left(reactionLimit)
}

// follow goes with the window that takes over, which is still drawing, or still busy with a
// dialog's answer, and may itself give way to another.
func (w *Watch) follow(ctx context.Context, o *plan.Outcome) error {
	v, from, windows := w.scope.View, w.before.Window, w.windows
	// Plain text opens no other application, so one that comes up meanwhile has come by itself.
	foreign := w.plan.Input.Text == nil || w.plan.Expect.Submits
	for range maxHandovers {
		opened := w.scope.Follow(windows, from, foreign && !w.scope.Foreign)
		next, open := v.Window(w.scope.CurrentID())
		if w.scope.OnScreen || !open || next.ID == from.ID || !opened && v.IsOpen(scene.KeyOf(from)) {
			break
		}
		var patience time.Duration
		if opened && w.before.HasTree {
			patience = commandLimit
		}
		from, windows, o.Changed = next, v.Windows, true
		rest, err := awaitWindow(ctx, v, next, patience, !opened && next.Kind == platform.DialogWindow)
		if o.Frozen, o.Working = rest.frozen, rest.restless; err != nil || o.Frozen != "" {
			return err
		}
	}
	return nil
}

// Window waits until a window has stopped changing, and up to patience for it to have content.
func Window(ctx context.Context, v *session.View, w platform.Window, patience time.Duration) error {
	_, err := awaitWindow(ctx, v, w, patience, false)
	return err
}

// awaitWindow is Window. A dialog that is returned to may still be locked for the work that it started.
func awaitWindow(ctx context.Context, v *session.View, w platform.Window, patience time.Duration, returned bool) (rest, error) {
	ctx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	blank := scene.New(w, scene.Space{}, platform.Reading{})
	watcher, err := watch(ctx, v, blank)
	if errors.Is(err, platform.ErrGone) {
		return rest{}, v.Refresh(ctx)
	}
	if err != nil {
		return rest{}, err
	}
	began, working := time.Now(), false
	end, err := watcher.untilStill(ctx, v, blank, func(now *scene.Scene) time.Duration {
		working = returned && now.LockedUp(nil)
		empty := !now.HasTree || now.Busy || slices.ContainsFunc(now.Elements, scene.HasRole(platform.Document)) && !now.ShowsPage()
		if waited := time.Since(began); empty && waited < patience || working && waited < WindowLimit {
			return session.PollInterval
		}
		return 0
	})
	end.restless = end.restless || working && v.IsOpen(blank.Key())
	return end, err
}
