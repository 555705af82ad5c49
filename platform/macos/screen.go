//go:build unix

package macos

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"deskhand/platform"
)

// screen implements platform.Screen.
type screen struct{ *desktop }

func (s screen) Windows(ctx context.Context) ([]platform.Window, error) {
	sp, err := s.space()
	if err != nil {
		return nil, err
	}
	surfaces, pids := s.visible(sp), s.sys.dockApps()
	depth := map[platform.WindowID]int{}
	for i, one := range surfaces {
		pids, depth[platform.WindowID(one.number)] = append(pids, one.pid), i
	}
	slices.Sort(pids)
	pids = slices.Compact(pids)

	// All at once, so that any number of frozen applications cost one time-out.
	var asking sync.WaitGroup
	var active int
	asking.Go(func() { active = s.activeApp(ctx) })
	byApp := make([][]platform.Window, len(pids))
	for i, pid := range pids {
		asking.Go(func() {
			v := s.visit(ctx, pid)
			defer v.end()
			for _, w := range v.survey(sp, surfaces).windows {
				w.Focused = w.key
				byApp[i] = append(byApp[i], w.Window)
			}
		})
	}
	asking.Wait()

	windows := slices.Concat(byApp...)
	for i := range windows {
		windows[i].Focused = windows[i].Focused && windows[i].PID == active
	}
	rank := func(w platform.Window) int {
		switch {
		case w.State == platform.Minimized:
			return 2 * len(surfaces)
		case isVeil(sp, w):
			return len(surfaces) + depth[w.ID]
		default:
			return depth[w.ID]
		}
	}
	slices.SortStableFunc(windows, func(a, b platform.Window) int { return cmp.Compare(rank(a), rank(b)) })
	return windows, ctx.Err()
}

// isVeil reports whether w is like the Dock's and Notification Centre's windows, which span a
// display and are nearly all transparent. Listed in front, they would seem to cover everything,
// including what the owner's guards must blank in a screenshot.
func isVeil(sp space, w platform.Window) bool {
	above := w.Kind == platform.ShellWindow || w.Kind == platform.PopupWindow
	return above && sp.pixels(sp.displayOf(w.Bounds).usable).In(w.Bounds)
}

// activeApp gives the process that takes the keys. A panel such as Spotlight's does so without
// becoming the frontmost application, which only accessibility can tell.
func (d *desktop) activeApp(ctx context.Context) int {
	v := d.visit(ctx, 0)
	defer v.end()
	pid := d.sys.frontmostApp()
	if r, _ := v.read(v.app, "AXFocusedApplication"); r.element("AXFocusedApplication") != 0 {
		pid = d.sys.pidOf(r.element("AXFocusedApplication"))
	}
	// An application stays the active one while its file panel takes the keys.
	for _, one := range d.sys.surfaces() {
		if one.pid == pid && one.layer == 0 {
			break
		}
		if one.pid != pid && one.layer < kCGDockWindowLevel {
			if host := d.sys.process(one.pid).panelHost(); host != "" && host == d.sys.process(pid).name {
				return one.pid
			}
		}
	}
	return pid
}

// found is a window as it is now, within a visit to its application.
type found struct {
	*visit
	*survey
	w *window
}

// find looks a window up afresh. Unless it fails, the caller must end the visit.
func (d *desktop) find(ctx context.Context, w platform.Window) (found, error) {
	sp, err := d.space()
	if err != nil {
		return found{}, err
	}
	v := d.visit(ctx, w.PID)
	s := v.survey(sp, d.visible(sp))
	if now := s.find(func(now *window) bool { return now.ID == w.ID }); now != nil {
		return found{visit: v, survey: s, w: now}, nil
	}
	v.end()
	if w.State == platform.Minimized && fatal(s.err) && s.bundle != (bundle{}) {
		return found{}, s.err
	}
	return found{}, cmp.Or(ctx.Err(), fmt.Errorf("%w: window %d has closed, or is on another Space", platform.ErrGone, w.ID))
}

func (s screen) Whole(context.Context) (platform.Window, error) {
	sp, err := s.space()
	return platform.Window{ID: platform.WholeScreen, Bounds: sp.whole(), Frame: sp.whole()}, err
}

func (s screen) WindowAt(ctx context.Context, w platform.Window, p image.Point) (platform.WindowID, error) {
	sp, err := s.space()
	if err != nil {
		return 0, err
	}
	surfaces, number := s.visible(sp), s.sys.surfaceAt(sp.point(p.Add(w.Bounds.Min)))
	i := slices.IndexFunc(surfaces, func(one surface) bool { return one.number == number })
	if i < 0 {
		return platform.WholeScreen, ctx.Err()
	}
	pid, match := surfaces[i].pid, func(w *window) bool { return w.has(number) }
	if surfaces[i].layer == kCGMainMenuWindowLevel {
		// The window server owns the menu bar, but what it does is the frontmost application's.
		pid, match = s.sys.frontmostApp(), func(w *window) bool { return w.key }
	}
	v := s.visit(ctx, pid)
	defer v.end()
	if reached := v.survey(sp, surfaces).find(match); reached != nil {
		return reached.ID, ctx.Err()
	}
	return platform.WindowID(number), ctx.Err()
}

// Sync cannot be known: an application answers accessibility ahead of the events in its queue.
func (screen) Sync(context.Context, platform.Window) error {
	return fmt.Errorf("%w: macOS does not say when input has been read", platform.ErrUnsupported)
}
