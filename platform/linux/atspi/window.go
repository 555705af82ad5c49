//go:build linux

package atspi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
	"deskhand/platform/linux/process"
)

const (
	// strangerPatience is the wait for an application that is not known to own the window.
	strangerPatience = 300 * time.Millisecond
	// coldStart is how long a new window's top-level may take to appear in its application's tree.
	coldStart     = 600 * time.Millisecond
	coldStartPoll = 40 * time.Millisecond
	// maxBindings bounds what is remembered of windows, most of which have long been closed.
	maxBindings = 512
)

var (
	errNoTree     = fmt.Errorf("%w: this window has no accessible elements", platform.ErrUnsupported)
	errNotInTree  = fmt.Errorf("%w: the application has not published this window's elements", platform.ErrUnsupported)
	errNotOnBus   = fmt.Errorf("%w; if that lasts, start it with accessibility on", errNotInTree)
	errAppFrozen  = fmt.Errorf("the application is %w", platform.ErrFrozen)
	errAppGone    = fmt.Errorf("the application is %w from the accessibility bus", platform.ErrGone)
	errLookalikes = errors.New("the application has several windows that look alike; focus this one to tell them apart")
)

// binding is the top-level that a window was last found to be. app is nil if there was none.
type binding struct {
	app  *app
	path string
	pid  int
}

// bindings remembers windows, which spares the search and tells look-alikes apart.
type bindings struct {
	mu    sync.Mutex
	known map[platform.WindowID]binding
}

func (b *bindings) get(w platform.Window) (binding, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// The X server gives a closed client's window ids to the next one.
	if found, ok := b.known[w.ID]; ok && found.pid == w.PID {
		return found, true
	}
	return binding{}, false
}

func (b *bindings) set(w platform.Window, a *app, path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.known) >= maxBindings {
		clear(b.known)
	}
	b.known[w.ID] = binding{a, path, w.PID}
}

// owner gives the window that a top-level is bound to, or WholeScreen.
func (b *bindings) owner(a *app, path string, prefer platform.WindowID) platform.WindowID {
	b.mu.Lock()
	defer b.mu.Unlock()
	owner := platform.WholeScreen
	for id, known := range b.known {
		if known.app == a && known.path == path && owner != prefer {
			owner = id
		}
	}
	return owner
}

// open finds w's top-level and takes its application's lock, which the caller releases.
func (t *Tree) open(ctx context.Context, w platform.Window) (*reader, error) {
	if w.ID == platform.WholeScreen {
		return nil, errNoTree
	}
	known, seen := t.bindings.get(w)
	if known.app != nil {
		r, err := t.openIn(ctx, known.app, w, true)
		if !errors.Is(err, errNotInTree) && !errors.Is(err, errAppGone) {
			return r, err
		}
	}
	for deadline := time.Now().Add(coldStart); ; {
		r, err := t.search(ctx, w)
		if !errors.Is(err, errNotInTree) {
			return r, err
		}
		if seen || time.Now().After(deadline) {
			t.bindings.set(w, nil, "")
			return nil, err
		}
		if err := wait.Sleep(ctx, coldStartPoll); err != nil {
			return nil, err
		}
	}
}

// search tries the applications of w's process, which may have registered more than once.
// If it has none it tries all: a sandboxed or remote one is on the bus under another pid.
func (t *Tree) search(ctx context.Context, w platform.Window) (*reader, error) {
	apps, err := t.bus.list(ctx)
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(slices.Clone(apps), func(a *app) bool { return w.PID == 0 || a.pid != w.PID })
	if len(own) == 0 {
		return t.searchStrangers(ctx, apps, w)
	}
	for _, a := range slices.Backward(own) {
		var r *reader
		if r, err = t.openIn(ctx, a, w, true); !errors.Is(err, errNotInTree) && !errors.Is(err, errAppGone) {
			return r, err
		}
	}
	return nil, err
}

func (t *Tree) searchStrangers(ctx context.Context, apps []*app, w platform.Window) (*reader, error) {
	brief, cancel := context.WithTimeout(ctx, 2*strangerPatience)
	defer cancel()
	errs := make([]error, len(apps))
	var group sync.WaitGroup
	for i, a := range apps {
		group.Go(func() {
			var r *reader
			if r, errs[i] = t.openIn(brief, a, w, false); r != nil {
				a.lock.Release(1)
			}
		})
	}
	group.Wait()
	if i := slices.Index(errs, nil); i >= 0 {
		if slices.Contains(errs[i+1:], nil) {
			return nil, errLookalikes
		}
		return t.openIn(ctx, apps[i], w, true)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if w.PID == 0 && (slices.Contains(errs, errAppFrozen) || brief.Err() != nil) {
		return nil, fmt.Errorf("an application that may own this window is %w", platform.ErrFrozen)
	}
	if hasToolkit(w.PID) {
		return nil, errNotOnBus
	}
	return nil, errNoTree
}

// hasToolkit reports whether a process has loaded a library that can publish elements, and
// so may be about to.
func hasToolkit(pid int) bool {
	return process.HasLoaded(pid, "libatk-bridge", "libgtk-4", "libQt5Gui", "libQt6Gui")
}

// openIn looks for w among a's top-levels. Unless a owns w, only a close likeness will do.
func (t *Tree) openIn(ctx context.Context, a *app, w platform.Window, owns bool) (*reader, error) {
	if err := a.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	wait := strangerPatience
	if owns {
		wait = wire.Patience
	}
	r := &reader{Pipeline: a.open(ctx, wait), app: a, window: w, capture: t.bus.options.Capture, nodes: map[string]*node{}}
	r.wayland = nativeWindow(t.bus.options, w)
	tops := r.topLevels()
	err := r.failure()
	if err == nil {
		err = r.choose(tops, &t.bindings, owns)
	}
	if err != nil {
		a.lock.Release(1)
		return nil, err
	}
	if owns {
		t.bindings.set(w, a, r.top.path)
	}
	return r, nil
}
