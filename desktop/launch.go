package desktop

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

const (
	// launchLimit covers an office suite's first start on a slow machine, within one call.
	launchLimit = 40 * time.Second
	// strangerDelay is how long a new window under another name waits for a better match,
	// and how long a program that handed over to a running copy gets to open one.
	strangerDelay = 2 * time.Second
	// firstPageLimit is how long a browser that has only just started gets to show its page.
	firstPageLimit = 8 * time.Second
)

// Launch says what to start.
type Launch struct {
	Name string
	// Open is one file or URL.
	Open        string
	Front       bool
	NewInstance bool
}

// Launch starts an application, unless it is running already, and observes its window.
func (d *Desktop) Launch(ctx context.Context, launch Launch) (Answer, error) {
	open, err := resolveOpen(launch.Open)
	if err != nil {
		return Answer{}, err
	}
	return d.withRun(ctx, func(ctx context.Context, r *run) (Answer, error) {
		apps, err := r.launchable(ctx)
		if err != nil {
			return Answer{}, err
		}
		app, err := findApp(apps, launch.Name)
		if err != nil {
			return Answer{}, err
		}
		note := quote(app.Name, maxName) + " was running already"
		w, running := first(r.windows, func(w platform.Window) bool { return belongsTo(w, app) })
		if !running || launch.NewInstance || open != "" {
			note = "launched " + quote(app.Name, maxName)
			if w, err = r.start(ctx, app, open); err != nil {
				return Answer{}, err
			}
		}
		if err := r.mayLook(w); err != nil {
			return Answer{}, err
		}
		if launch.Front || w.State == platform.Minimized {
			if err := r.raise(ctx, w); err != nil {
				return Answer{}, err
			}
		}
		// It is listed whole, even if it was seen before.
		delete(r.snapshots, w.ID)
		r.windowsBefore = r.windows
		r.activate(w.ID)
		answer, err := r.report(ctx)
		answer.Text = note + "\n" + answer.Text
		return answer, err
	})
}

// resolveOpen gives a URL as it is, and a file by its absolute path.
func resolveOpen(open string) (string, error) {
	// One letter before the colon is a Windows drive.
	if link, err := url.Parse(open); open == "" || err == nil && len(link.Scheme) > 1 {
		return open, nil
	}
	path, err := filepath.Abs(config.ExpandTilde(open))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", refusal.New(refusal.NotFound, "open must be a file that exists, or a URL with its scheme: %v", err)
	}
	return path, nil
}

func belongsTo(w platform.Window, app platform.App) bool {
	return isAppWindow(w) && slices.ContainsFunc(namesOf(app), func(name string) bool {
		same := func(other string) bool { return strings.EqualFold(strings.TrimSuffix(name, ".desktop"), other) }
		// A program name may be shared, as by an interpreter or a suite, so it counts only for the owner's entries.
		return same(w.App) || app.Command == nil && name == app.ID && slices.ContainsFunc(w.Aliases, same)
	})
}

func (r *run) start(ctx context.Context, app platform.App, open string) (w platform.Window, err error) {
	var process platform.Process
	st := stroke{action: safety.Action{Verb: safety.Launch, App: guardedApp(app), Detail: open}, send: func(ctx context.Context, h hands) (err error) {
		process, err = h.apps.Launch(ctx, app, open)
		return err
	}}
	err = r.deliver(ctx, platform.Window{}, st, func(send func() error) (bool, error) {
		if err := send(); err != nil {
			return false, err
		}
		if w, err = r.awaitLaunch(ctx, app, process); err == nil && r.allowed(w) {
			err = r.awaitContent(ctx, w, open)
		}
		return err == nil, err
	})
	return w, err
}

// awaitLaunch gives the window that really came of a launch, once it has settled.
func (r *run) awaitLaunch(ctx context.Context, app platform.App, process platform.Process) (platform.Window, error) {
	var doubtSince time.Time // since when there has been only a second-best answer
	exited := false
	for deadline := time.Now().Add(launchLimit); time.Now().Before(deadline); {
		select {
		case err := <-process.Exited:
			if err != nil {
				return platform.Window{}, refusal.New(refusal.Unavailable, "%s ended without a window: %s", quote(app.Name, maxName), quote(err.Error(), maxProse))
			}
			exited, process.Exited = true, nil
		default:
		}
		w, sure, found := r.launchedWindow(app, process.PID, exited)
		if !found {
			doubtSince = time.Time{}
		} else if doubtSince.IsZero() {
			doubtSince = time.Now()
		}
		if found && (sure || time.Since(doubtSince) > strangerDelay) {
			if !r.allowed(w) {
				return w, nil
			}
			if err := r.awaitWindow(ctx, w, windowLimit); err != nil {
				return w, err
			}
			// A splash screen is gone by now, and the real window is still to come.
			if w, open := r.window(w.ID); open {
				if dialog, ok := r.modalOver(w); ok {
					w = dialog
				}
				return w, nil
			}
		}
		if err := r.rest(ctx, pollInterval/2); err != nil {
			return w, err
		}
	}
	return platform.Window{}, refusal.New(refusal.Timeout, "%s started but has shown no window in %v. Check app_list later", quote(app.Name, maxName), launchLimit)
}

// awaitContent spares the model a call to wait: a browser's window comes before its page, and an
// application that is still starting may miss the first request for its elements.
func (r *run) awaitContent(ctx context.Context, w platform.Window, open string) error {
	s, err := r.sceneOf(ctx, w.ID)
	if err == nil && !s.hasTree && s.Incomplete != "" {
		s, err = r.reread(ctx, w.ID)
	}
	// Only a browser's tree lags.
	lacksPage := func() bool { return s.Lag > 0 && open != "" && !strings.HasPrefix(open, "about:") && !s.showsPage() }
	if err != nil || !lacksPage() {
		return ctx.Err() // the report says what became of the window
	}
	for deadline := time.Now().Add(firstPageLimit); lacksPage() && time.Now().Before(deadline); {
		if s, err = r.reread(ctx, w.ID); err != nil {
			return ctx.Err()
		}
	}
	return r.awaitWindow(ctx, s.window, 0)
}

// launchedWindow gives the best guess so far at a launch's window.
func (r *run) launchedWindow(app platform.App, pid int, exited bool) (w platform.Window, sure, found bool) {
	fresh := filter(missingFrom(r.windowsBefore, r.windows), isAppWindow)
	ours := func(w platform.Window) bool { return pid != 0 && w.PID == pid || belongsTo(w, app) }
	if w, ok := first(fresh, ours); ok {
		return w, true, true
	}
	if len(fresh) > 0 {
		return fresh[0], false, true
	}
	// A running copy may have opened the file in a tab, which shows in its title.
	w, found = first(r.windows, ours)
	retitled := !slices.ContainsFunc(r.windowsBefore, func(old platform.Window) bool { return old.ID == w.ID && old.Title == w.Title })
	return w, exited && retitled, found && (exited || retitled || pid == 0)
}
