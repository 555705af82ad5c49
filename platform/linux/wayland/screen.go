//go:build linux

package wayland

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"
	"time"

	"deskhand/internal/frame"
	"deskhand/platform"
	"deskhand/platform/poll"
)

const (
	// manageLimit is how long a compositor and an application may take over a new size or state.
	// It is less than a caller waits, so that the answer gives the real reason.
	manageLimit = 2 * time.Second
	// sizePatience is how long to wait for an exact size. An application has sizes that it will not take.
	sizePatience = 500 * time.Millisecond
	// animationLimit outlasts the opening of a window, and the closing of an overview.
	animationLimit = time.Second
	// changeBuffer holds several seconds of repaints.
	changeBuffer = 256
)

// screen implements platform.Screen.
type screen struct{ *desktop }

// locate reads the scene and finds w in it. The surface is nil for the whole screen.
func (d *desktop) locate(ctx context.Context, w platform.Window) (scene, *surface, error) {
	s, err := d.scene(ctx)
	if err != nil {
		return s, nil, err
	}
	f, err := s.target(w)
	return s, f, err
}

// locateAtRest is locate once w and its pop-ups are drawn where they are said to be.
func (d *desktop) locateAtRest(ctx context.Context, w platform.Window) (s scene, f *surface, err error) {
	err = poll.Until(ctx, animationLimit, func() (bool, error) {
		s, f, err = d.locate(ctx, w)
		return !slices.ContainsFunc(s.Surfaces, func(other *surface) bool { return other.Animating }), err
	})
	if errors.Is(err, poll.ErrTimeout) {
		err = nil
	}
	return s, f, err
}

func (d screen) Windows(ctx context.Context) ([]platform.Window, error) {
	s, err := d.scene(ctx)
	if err != nil {
		return nil, err
	}
	d.listed.Store(&s)
	windows := s.windows()
	if d.outlines != nil {
		d.outlines.complete(ctx, d.tree, &s, windows)
	}
	return windows, nil
}

func (d screen) Whole(ctx context.Context) (platform.Window, error) {
	s, err := d.scene(ctx)
	all := s.Screen.Sub(s.Screen.Min)
	return platform.Window{ID: platform.WholeScreen, Bounds: all, Frame: all, Kind: platform.ShellWindow}, err
}

func (d screen) WindowAt(ctx context.Context, w platform.Window, p image.Point) (platform.WindowID, error) {
	s, f, err := d.locateAtRest(ctx, w)
	if err != nil {
		return platform.WholeScreen, err
	}
	hit, err := d.windowAt(ctx, s, p.Add(s.origin(f)))
	if hit == nil {
		return platform.WholeScreen, err
	}
	return hit.ID, err
}

// windowAt gives the window that a click would reach, or nil for the bare desktop.
func (d *desktop) windowAt(ctx context.Context, s scene, p image.Point) (*surface, error) {
	if !p.In(s.Screen.Rectangle) {
		return nil, nil
	}
	if f := s.focused(); d.outlines != nil && f != nil && d.outlines.inPopup(f, p) {
		return f, nil
	}
	id, err := d.surfaceAt(ctx, s, p)
	if err != nil || id == platform.WholeScreen {
		return nil, err
	}
	if hit := s.find(id); hit != nil {
		return s.owner(hit), nil
	}
	return nil, fmt.Errorf("%w: a window has just opened there", platform.ErrInterrupted)
}

func (d screen) Capture(ctx context.Context, w platform.Window) (*image.RGBA, error) {
	s, f, err := d.locateAtRest(ctx, w)
	switch {
	case err != nil:
		return nil, err
	case f != nil && f.Hidden:
		return nil, fmt.Errorf("%w: the window is minimized, or on another workspace", platform.ErrCovered)
	case f == nil && s.Overview:
		// Windows that the agent may not see could not be blanked there.
		return nil, fmt.Errorf("%w: the desktop shows its overview; press escape, or focus a window", platform.ErrCovered)
	}
	picture := frame.New(w.View().Add(s.origin(f)))
	draw.Draw(picture, picture.Rect, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
	if err := d.capture(ctx, s, f, picture); err != nil {
		return nil, err
	}
	picture.Rect = w.View()
	if f != nil && d.outlines != nil {
		fillOutside(picture, w)
	}
	return picture, nil
}

// fillOutside covers what belongs to neither w nor its pop-ups, in a picture that was cut from the screen.
func fillOutside(picture *image.RGBA, w platform.Window) {
	if len(w.Popups) == 0 {
		return
	}
	whole := *picture
	whole.Pix = slices.Clone(picture.Pix)
	draw.Draw(picture, picture.Rect, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
	for _, part := range append(slices.Clip(w.Popups), platform.Popup{Bounds: w.Content()}) {
		draw.Draw(picture, part.Bounds, &whole, part.Bounds.Min, draw.Src)
	}
}

// change asks for a change to w, and waits up to limit for done. It reports whether that came.
func (d *desktop) change(ctx context.Context, w platform.Window, v verb, frame image.Rectangle, limit time.Duration, done func(*scene, *surface) bool) (bool, error) {
	s, f, err := d.locate(ctx, w)
	switch {
	case err != nil:
		return false, err
	case f == nil || f.Role == shellRole && f.PID == 0:
		return false, fmt.Errorf("%w: that is the desktop itself, not a window", platform.ErrUnsupported)
	case s.Blocked:
		return false, errBlocked
	}
	if err := d.manage(ctx, f, v, frame); err != nil || done == nil {
		return false, err
	}
	err = poll.Until(ctx, limit, func() (bool, error) {
		s, f, err := d.locate(ctx, w)
		return err == nil && !f.Animating && done(&s, f), err
	})
	if errors.Is(err, poll.ErrTimeout) {
		return false, nil
	}
	return err == nil, err
}

func (d screen) Activate(ctx context.Context, w platform.Window) error {
	done, err := d.change(ctx, w, activate, image.Rectangle{}, manageLimit, func(s *scene, f *surface) bool {
		// The focus goes to a modal dialog in its window's place.
		now := s.focused()
		return !f.Hidden && !s.Overview && now != nil && (now == f || now.Modal && now.Parent == f.ID)
	})
	if err == nil && !done {
		return fmt.Errorf("%w: the desktop did not give the window the keyboard; it may be showing a menu or a question of its own", platform.ErrCovered)
	}
	return err
}

func (d screen) SetBounds(ctx context.Context, w platform.Window, r image.Rectangle) error {
	s, f, err := d.locate(ctx, w)
	if err == nil && f != nil && (f.Maximized || f.Hidden) && d.outlines == nil {
		if err = d.SetState(ctx, w, platform.Restored); err == nil {
			s, f, err = d.locate(ctx, w)
		}
	}
	if err != nil {
		return err
	}
	r = r.Add(s.Screen.Min)
	frame := r
	if f != nil {
		frame = image.Rectangle{Min: r.Min.Add(f.Frame.Min.Sub(f.Content.Min)), Max: r.Max.Add(f.Frame.Max.Sub(f.Content.Max))}
	}
	done, err := d.change(ctx, w, place, frame, sizePatience, func(_ *scene, f *surface) bool { return f.Content.Rectangle == r })
	if err != nil || done {
		return err
	}
	return d.Sync(ctx, w)
}

func (d screen) SetState(ctx context.Context, w platform.Window, state platform.WindowState) error {
	v := map[platform.WindowState]verb{platform.Restored: restore, platform.Minimized: minimize, platform.Maximized: maximize}[state]
	_, before, err := d.locate(ctx, w)
	if err != nil {
		return err
	}
	if before != nil && before.Hidden && state == platform.Restored {
		return d.Activate(ctx, w)
	}
	done, err := d.change(ctx, w, v, image.Rectangle{}, manageLimit, func(s *scene, f *surface) bool { return s.window(f).State == state })
	if err == nil && !done {
		return fmt.Errorf("%w: the desktop would not %s this window", platform.ErrUnsupported, v)
	}
	if err == nil && state != platform.Minimized {
		// The state changes at once, and the size when the application has drawn it.
		poll.True(ctx, sizePatience, func() bool {
			_, f, err := d.locate(ctx, w)
			return err != nil || f.Maximized == before.Maximized || f.Content != before.Content && !f.Animating
		})
	}
	return err
}

func (d screen) CloseWindow(ctx context.Context, w platform.Window) error {
	_, err := d.change(ctx, w, closeWindow, image.Rectangle{}, 0, nil)
	return err
}

func (d screen) Sync(ctx context.Context, w platform.Window) error {
	// Reading the scene also makes sure that the compositor has sent all that it had.
	_, f, err := d.locate(ctx, w)
	if err != nil {
		return err
	}
	if f == nil || f.PID == 0 {
		return fmt.Errorf("%w: there is no process to wait for", platform.ErrUnsupported)
	}
	return awaitRead(ctx, f, syncLimit)
}

func (d screen) Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error) {
	s, f, err := d.locate(ctx, w)
	if err != nil {
		return nil, err
	}
	changes := make(chan platform.Change, changeBuffer)
	return changes, d.watch(ctx, s, f, func(c platform.Change) {
		if c.Kind == platform.PixelsChanged {
			if c.Area = c.Area.Sub(s.origin(f)).Intersect(w.View()); c.Area.Empty() {
				return
			}
		}
		platform.Offer(changes, c)
	})
}

// pollChanges is compositor.watch for one that announces nothing. repaints says whether to compare pictures.
func pollChanges(ctx context.Context, c compositor, s scene, f *surface, repaints bool, report func(platform.Change)) {
	changes := make(chan platform.Change, changeBuffer)
	poll.Windows(ctx, changes, func() []surface {
		now, _ := c.scene(ctx) // a desktop that has gone is a change too
		return now.arrangement()
	})
	if repaints {
		area := s.Screen.Rectangle
		if f != nil {
			area = f.Content.Rectangle
		}
		poll.Pixels(ctx, changes, poll.Frame/2, func() (*image.RGBA, error) {
			picture := image.NewRGBA(area)
			return picture, c.capture(ctx, s, f, picture)
		})
	}
	go func() {
		for {
			select {
			case change := <-changes:
				report(change)
			case <-ctx.Done():
				return
			}
		}
	}()
}
