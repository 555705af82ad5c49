package run

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"deskhand/desktop/execute"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/settle"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

const (
	// launchLimit covers an office suite's first start on a slow machine, within one call.
	launchLimit = 40 * time.Second
	// strangerDelay is how long a new window under another name waits for a better match,
	// and how long a program that handed over to a running copy gets to open one.
	strangerDelay = 2 * time.Second
	// firstPageLimit is how long an application that has only just started gets to answer, or a browser to show its page.
	firstPageLimit = 8 * time.Second
)

// Launched is what came of a launch.
type Launched struct {
	App platform.App
	// Started is false if the application was running already.
	Started bool
}

// Launch starts an application, unless it is running already, and makes its window the current one.
func Launch(ctx context.Context, scope *session.Scope, executor *execute.Executor, launch step.Launch) (Launched, error) {
	v := scope.View
	app, err := resolve.App(ctx, v, launch.Name)
	if err != nil {
		return Launched{}, err
	}
	w, running := list.First(v.Windows, func(w platform.Window) bool { return belongsTo(w, app) })
	result := Launched{App: app, Started: !running || launch.NewInstance || launch.Open != ""}
	if result.Started {
		err = executor.Launch(ctx, v, resolve.Launch(v, app, launch.Open), func(process platform.Process) (err error) {
			if w, err = awaitLaunch(ctx, scope, app, process); err == nil && v.Allowed(w) {
				err = awaitContent(ctx, v, w, launch.Open)
			}
			return err
		})
	}
	if err = cmp.Or(err, v.MayLook(w)); err == nil && (launch.Front || w.State == platform.Minimized) {
		err = executor.Raise(ctx, v, w)
	}
	if err != nil {
		return result, err
	}
	// It is listed whole, even if it was seen before.
	v.Forget(w)
	scope.WindowsBefore = v.Windows
	scope.Use(w)
	return result, nil
}

func belongsTo(w platform.Window, app platform.App) bool {
	return scene.IsAppWindow(w) && slices.ContainsFunc(resolve.NamesOf(app), func(name string) bool {
		same := func(other string) bool { return strings.EqualFold(strings.TrimSuffix(name, ".desktop"), other) }
		// A program name may be shared, as by an interpreter or a suite, so it counts only for the owner's entries.
		return same(w.App) || app.Command == nil && name == app.ID && slices.ContainsFunc(w.Aliases, same)
	})
}

// awaitLaunch gives the window that really came of a launch, once it has settled.
func awaitLaunch(ctx context.Context, scope *session.Scope, app platform.App, process platform.Process) (platform.Window, error) {
	v := scope.View
	var doubtSince time.Time // since when there has been only a second-best answer
	exited := false
	for deadline := time.Now().Add(launchLimit); time.Now().Before(deadline); {
		select {
		case err := <-process.Exited:
			if err != nil {
				return platform.Window{}, refusal.New(refusal.Unavailable, "%s ended without a window: %s", words.Name(app.Name), words.Quote(err.Error(), words.MaxProse))
			}
			exited, process.Exited = true, nil
		default:
		}
		w, sure, found := launchedWindow(scope.WindowsBefore, v.Windows, app, process.PID, exited)
		if !found {
			doubtSince = time.Time{}
		} else if doubtSince.IsZero() {
			doubtSince = time.Now()
		}
		if found && (sure || time.Since(doubtSince) > strangerDelay) {
			if !v.Allowed(w) {
				return w, nil
			}
			if err := settle.Window(ctx, v, w, settle.WindowLimit); err != nil {
				return w, err
			}
			// A splash screen is gone by now, and the real window is still to come.
			if w, open := v.Window(w.ID); open {
				if dialog, ok := v.ModalOver(w); ok {
					w = dialog
				}
				return w, nil
			}
		}
		if err := v.Yield(ctx, session.PollInterval/2); err != nil {
			return w, err
		}
	}
	return platform.Window{}, refusal.New(refusal.Timeout, "%s started but has shown no window in %v. Check app_list later", words.Name(app.Name), launchLimit)
}

// awaitContent spares the model a call to wait: a browser's window comes before its page, and an
// application that is still starting may miss the first request for its elements.
func awaitContent(ctx context.Context, v *session.View, w platform.Window, open string) error {
	s, err := v.Scene(ctx, w.ID)
	if err == nil && !s.HasTree && s.Incomplete != "" {
		s, err = v.Reread(ctx, w.ID)
	}
	lacksPage := func() bool { return s.Browser && open != "" && !strings.HasPrefix(open, "about:") && !s.ShowsPage() }
	if err != nil || !lacksPage() && !s.Stalled {
		return ctx.Err() // the report says what became of the window
	}
	for deadline := time.Now().Add(firstPageLimit); (lacksPage() || s.Stalled) && time.Now().Before(deadline); {
		if s, err = v.Reread(ctx, w.ID); err != nil {
			return ctx.Err()
		}
	}
	return settle.Window(ctx, v, s.Window, 0)
}

// launchedWindow gives the best guess so far at a launch's window.
func launchedWindow(before, now []platform.Window, app platform.App, pid int, exited bool) (w platform.Window, sure, found bool) {
	fresh := list.Filter(scene.MissingFrom(before, now), scene.IsAppWindow)
	ours := func(w platform.Window) bool {
		return pid != 0 && w.PID == pid && scene.IsAppWindow(w) || belongsTo(w, app)
	}
	if w, ok := list.First(fresh, ours); ok {
		return w, true, true
	}
	if len(fresh) > 0 {
		return fresh[0], false, true
	}
	// A running copy may have opened the file in a tab, which shows in its title.
	w, found = list.First(now, ours)
	retitled := !slices.ContainsFunc(before, func(old platform.Window) bool { return old.ID == w.ID && old.Title == w.Title })
	return w, exited && retitled, found && (exited || retitled || pid == 0)
}
