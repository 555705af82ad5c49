// Package settle waits until an application has finished with some input, and says what came of
// it. There is no fixed sleep: it goes by pings, repaints and readings of the tree.
package settle

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/platform"
)

const (
	// quietTime without news ends a burst of activity: two frames at 60 Hz.
	quietTime = 34 * time.Millisecond
	// hurriedQuiet is the same between two clicks of a batch: just over one frame. The second click
	// is tested for what it hits, and waits for what both have done.
	hurriedQuiet = 20 * time.Millisecond
	// burstLimit is when to read the window though news keeps coming.
	burstLimit = 400 * time.Millisecond
	// stillLimit is when to report a window that never stops changing, such as a running log.
	stillLimit = 1500 * time.Millisecond
	// animationSlack lets an animation's repaints wobble, in pixels, and still count as one place.
	animationSlack = 8
	// maxPlaces bounds the list of repainted places in a window that is all movement.
	maxPlaces = 64
	// maxIcon is the size of a tab's spinner at double scale, in pixels.
	maxIcon = 48
	// spinPause is several frames of a spinner, which has stopped if none comes for so long.
	spinPause = 150 * time.Millisecond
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
	// quietFor is how long there must be no news.
	quietFor time.Duration
	// page is where a browser shows its page. spins counts the repaints of icons outside it, such as
	// a tab's while it waits for a server, and lastSpin is when the latest came.
	page     image.Rectangle
	spins    int
	lastSpin time.Time
	// lastPaint is when a new place of the page was last painted.
	lastPaint time.Time
}

// watch is in force until ctx ends.
func watch(ctx context.Context, v *session.View, s *scene.Scene) (w *watcher, err error) {
	w = &watcher{view: s.Window.View(), quietFor: quietTime}
	if page, ok := s.Element(s.PageRef()); ok && s.Browser {
		w.page = page.Bounds
	}
	w.screen, w.tree, err = v.Watch(ctx, s)
	return w, err
}

func (w *watcher) isNews(c platform.Change) bool {
	if c.Kind != platform.PixelsChanged {
		return true
	}
	if !slices.ContainsFunc(w.places, c.Area.In) && len(w.places) < maxPlaces {
		w.places = append(w.places, c.Area.Inset(-animationSlack))
		if c.Area.Overlaps(w.page) {
			w.lastPaint = time.Now()
		}
		return true
	}
	if size := c.Area.Size(); !w.page.Empty() && !c.Area.Overlaps(w.page) && min(size.X, size.Y) > 2*caretWidth && max(size.X, size.Y) <= maxIcon {
		w.spins, w.lastSpin = w.spins+1, time.Now()
	}
	w.sweeping = w.sweeping || 8*scene.Area(c.Area) > scene.Area(w.view)
	return false
}

// spinning reports whether a browser shows that it is waiting for a page.
func (w *watcher) spinning() bool { return w.spins > 1 && time.Since(w.lastSpin) < spinPause }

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

// rest is how a wait for stillness ended.
type rest struct {
	// frozen says who did not answer.
	frozen string
	// restless: the window was still changing when the time ran out.
	restless bool
}

// untilStill reads a window until a reading is known to be of a window at rest: either
// nothing happened while it was taken, or it equals the one before. more may then ask to
// wait longer for something that has not shown yet.
func (w *watcher) untilStill(ctx context.Context, v *session.View, start *scene.Scene, more func(*scene.Scene) time.Duration) (rest, error) {
	window, lag := start.Window, start.Lag
	var last *scene.Scene
	for limit := time.Now().Add(stillLimit); ; {
		w.sweeping = false
		// Once before, so that the quiet starts when the input has been read, and once after,
		// since an application that is building a dialog is quiet too.
		err := v.Sync(ctx, window)
		if err == nil {
			w.quiet(ctx, max(w.quietFor, lag))
			err = v.Sync(ctx, window)
		}
		if errors.Is(err, platform.ErrFrozen) {
			return rest{frozen: err.Error()}, v.Refresh(ctx)
		}
		if err == nil {
			err = v.Refresh(ctx)
		}
		if current, _ := v.Window(window.ID); err != nil || !v.IsOpen(start.Key()) || !v.Allowed(current) {
			return rest{}, err
		}
		now, err := v.Scene(ctx, window.ID)
		if !v.IsOpen(start.Key()) {
			return rest{}, nil
		}
		if err != nil {
			return rest{}, err
		}
		// Two fading highlights far apart look like a sweep too, but move nothing.
		stirred := w.news(ctx, 0) || w.sweeping && !now.SameLayout(start) || now.Lag > lag
		changing := stirred && (last == nil || !now.Same(last))
		lag = now.Lag
		switch longer := more(now); {
		case changing && time.Now().Before(limit):
		case longer > 0:
			w.news(ctx, longer)
		default:
			return rest{restless: changing && last != nil}, ctx.Err()
		}
		last = now
	}
}
