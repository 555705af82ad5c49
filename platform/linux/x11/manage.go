//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/sync/semaphore"

	"deskhand/platform"
	"deskhand/platform/poll"
)

const (
	// managerLimit is how long a window manager may take over a request, animation included.
	managerLimit = 3 * time.Second
	// focusPatience is how long a raised window may go without the focus before it is given
	// it directly. Some take it themselves when told to, and some, like xeyes, never ask.
	focusPatience = 150 * time.Millisecond
	// statePatience is how long a manager that has read a request may take to show that it agrees.
	// Most do so at once, and animate afterwards.
	statePatience = 400 * time.Millisecond
	// byPager marks a request as the user's own, which is not treated as focus stealing.
	byPager = 2
)

// managerProbe is the state of awaitManager.
type managerProbe struct {
	lock  *semaphore.Weighted
	width uint16
}

// awaitManager returns once the window manager, if there is one, has dealt with everything so
// far. It resizes our hidden window, which the server leaves to the manager to carry out.
func (d *Display) awaitManager(ctx context.Context) error {
	return d.awaitManagerWithin(ctx, managerLimit)
}

func (d *Display) awaitManagerWithin(ctx context.Context, limit time.Duration) error {
	if err := d.probe.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.probe.lock.Release(1)
	const widths = 1000 // enough that a late answer is not taken for this one
	d.probe.width = (d.probe.width + 1) % widths
	width := 2 + d.probe.width
	done, stop := expect(d, func(e xproto.ConfigureNotifyEvent) bool { return e.Window == d.own && e.Width == width })
	defer stop()
	xproto.ConfigureWindow(d.conn, d.own, xproto.ConfigWindowWidth, []uint32{uint32(width)})
	_, err := await(ctx, d, done, limit)
	return blame("the window manager", err)
}

// managerOffers reports whether a live window manager takes a kind of request. Its list of
// them stays behind when it dies; its claim on the root does not.
func (d *Display) managerOffers(request xproto.Atom) bool {
	supported := d.askProperty(d.root, d.atoms.supported)
	return d.hasManager() && supported.has(request)
}

func (d *Display) hasManager() bool {
	return redirects(xproto.GetWindowAttributes(d.conn, d.root).Reply())
}

// redirects reports whether a window manager has claimed a window's children.
func redirects(a *xproto.GetWindowAttributesReply, err error) bool {
	return err == nil && a.AllEventMasks&xproto.EventMaskSubstructureRedirect != 0
}

func (d *Display) tellManager(w xproto.Window, kind xproto.Atom, data ...uint32) {
	xproto.SendEvent(d.conn, false, d.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, message(w, kind, data...))
}

// manage runs f on w as it is now, once the window manager is known to be listening.
func (d *Display) manage(ctx context.Context, w platform.Window, f func(*surface) error) error {
	if w.ID == platform.WholeScreen {
		return fmt.Errorf("%w for the whole screen; name a window", platform.ErrUnsupported)
	}
	return d.act(ctx, func() error {
		if err := d.awaitManager(ctx); err != nil {
			return err
		}
		_, now, err := d.locate(w)
		if err != nil {
			return err
		}
		return f(now)
	})
}

func (d screen) Activate(ctx context.Context, w platform.Window) error {
	if w.ID == platform.WholeScreen {
		return nil
	}
	d.follow(xproto.Window(w.ID)) // to see whether it grabs the keyboard
	// A window that is in front already needs nothing, not even a window manager that answers.
	ready, err := call(ctx, d.Display, func() (bool, error) {
		s, f, err := d.locate(w)
		return err == nil && f.shown && f.Focused && !s.covered(f), err
	})
	if ready || err != nil {
		return err
	}
	return d.manage(ctx, w, func(f *surface) error { return d.activate(ctx, f) })
}

func (d *Display) activate(ctx context.Context, f *surface) error {
	now, err := d.now(ctx)
	if err != nil {
		return err
	}
	patience := time.Duration(0)
	if !f.unmanaged && d.managerOffers(d.atoms.activeWindow) {
		patience = focusPatience
		// Some managers would bring the window here, and some would only mark it as urgent.
		if !f.shown && f.workspace != noWorkspace && f.workspace != d.askProperty(d.root, d.atoms.currentWorkspace).first() {
			d.tellManager(d.root, d.atoms.currentWorkspace, f.workspace, uint32(now))
		}
		d.tellManager(f.client, d.atoms.activeWindow, byPager, uint32(now))
	} else if err := d.raise(f); err != nil {
		return err
	}
	if f.unmanaged {
		return nil // a menu has grabbed the keyboard, and closes if the focus moves
	}
	if err := d.awaitManager(ctx); err != nil {
		return err
	}
	start := time.Now()
	err = poll.Until(ctx, managerLimit, func() (bool, error) {
		s, f, err := d.locate(f.Window)
		if err != nil || !f.shown || f.Focused {
			return err == nil && f.shown, err
		}
		for _, other := range s.surfaces {
			if other.Modal && other.Focused && other.Owner == f.ID {
				return false, fmt.Errorf("the window is %w by its dialog %q; answer that first", platform.ErrCovered, other.Title)
			}
		}
		if time.Since(start) >= patience {
			xproto.SetInputFocus(d.conn, xproto.InputFocusPointerRoot, f.client, xproto.TimeCurrentTime)
		}
		return false, nil
	})
	if errors.Is(err, poll.ErrTimeout) {
		return fmt.Errorf("the window stays %w: the window manager would not give it the keyboard", platform.ErrCovered)
	}
	return err
}

// raise does a window manager's job: it puts f on top, under its own dialogs and pop-ups.
func (d *Display) raise(f *surface) error {
	s, err := d.readScene()
	xproto.MapWindow(d.conn, f.client)
	d.putOnTop(f.client)
	for _, other := range slices.Backward(s.surfaces) {
		if other.Owner == f.ID || other.owner != nil && other.owner.ID == f.ID {
			d.putOnTop(other.client)
		}
	}
	return err
}

func (d *Display) putOnTop(w xproto.Window) {
	xproto.ConfigureWindow(d.conn, w, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
}

func (d screen) SetBounds(ctx context.Context, w platform.Window, r image.Rectangle) error {
	if r.Empty() || !r.In(image.Rect(math.MinInt16/2, math.MinInt16/2, math.MaxInt16/2, math.MaxInt16/2)) {
		return fmt.Errorf("a window cannot have the bounds %v", r)
	}
	return d.manage(ctx, w, func(f *surface) error {
		if f.State != platform.Restored && d.managerOffers(d.atoms.state) {
			// A tiling manager may call its tiles maximised for good. The bounds will show what it declines.
			if err := d.setState(ctx, f, platform.Restored); err != nil && !errors.Is(err, platform.ErrUnsupported) {
				return err
			}
		}
		// What a position means depends on the window's gravity and on its frame, so a first try
		// that misses is corrected by as much. _NET_MOVERESIZE_WINDOW would say it outright, but
		// openbox then makes the window jump when it next changes.
		at := r.Min.Sub(f.Bounds.Min.Sub(f.outer.Min))
		for range 2 {
			xproto.ConfigureWindow(d.conn, f.client, xproto.ConfigWindowX|xproto.ConfigWindowY|xproto.ConfigWindowWidth|xproto.ConfigWindowHeight,
				[]uint32{uint32(at.X), uint32(at.Y), uint32(r.Dx()), uint32(r.Dy())})
			if err := d.awaitManager(ctx); err != nil {
				return err
			}
			_, now, err := d.locate(w)
			if err != nil || now.Bounds.Min == r.Min {
				return err
			}
			at = at.Add(r.Min.Sub(now.Bounds.Min))
		}
		return nil // the manager keeps it within its own limits, so the caller reads the bounds back
	})
}

func (d screen) SetState(ctx context.Context, w platform.Window, state platform.WindowState) error {
	return d.manage(ctx, w, func(f *surface) error {
		if f.State == state && !f.Elsewhere {
			return nil
		}
		if f.unmanaged || !d.managerOffers(d.atoms.state) {
			return fmt.Errorf("%w without a window manager; move or resize the window instead", platform.ErrUnsupported)
		}
		return d.setState(ctx, f, state)
	})
}

func (d *Display) setState(ctx context.Context, f *surface, state platform.WindowState) error {
	const iconic, remove, add = 3, 0, 1
	if state == platform.Minimized {
		d.tellManager(f.client, d.atoms.changeState, iconic)
	} else {
		if !f.shown {
			if err := d.activate(ctx, f); err != nil {
				return err
			}
		}
		action := uint32(remove)
		if state == platform.Maximized {
			action = add
		}
		d.tellManager(f.client, d.atoms.state, action, uint32(d.atoms.maximizedAcross), uint32(d.atoms.maximizedDown), byPager)
	}
	if err := d.awaitManager(ctx); err != nil {
		return err
	}
	start := time.Now()
	err := poll.Until(ctx, managerLimit, func() (bool, error) {
		_, f, err := d.locate(f.Window)
		if err != nil || f.State == state && !f.Elsewhere {
			return true, err
		}
		if underWay := state == platform.Minimized && f.iconic; !underWay && time.Since(start) > statePatience {
			return false, poll.ErrTimeout
		}
		return false, nil
	})
	if errors.Is(err, poll.ErrTimeout) {
		verb := map[platform.WindowState]string{platform.Minimized: "minimize", platform.Maximized: "maximize", platform.Restored: "restore"}[state]
		return fmt.Errorf("%w: the window manager declined to %s the window", platform.ErrUnsupported, verb)
	}
	return cmp.Or(err, d.awaitManager(ctx))
}

// CloseWindow asks the application itself, so it needs no window manager and never kills.
func (d screen) CloseWindow(ctx context.Context, w platform.Window) error {
	return d.act(ctx, func() error {
		if err := d.requireProtocol(w, d.atoms.deleteWindow); err != nil {
			return err
		}
		now, err := d.now(ctx)
		if err != nil {
			return err
		}
		id := xproto.Window(w.ID)
		return xproto.SendEventChecked(d.conn, false, id, 0, message(id, d.atoms.protocols, uint32(d.atoms.deleteWindow), uint32(now))).Check()
	})
}

// requireProtocol gives ErrUnsupported unless w takes a kind of message.
func (d *Display) requireProtocol(w platform.Window, protocol xproto.Atom) error {
	if w.ID != platform.WholeScreen {
		reply, err := d.askProperty(xproto.Window(w.ID), d.atoms.protocols).cookie.Reply()
		if err != nil || slices.Contains(values[xproto.Atom](reply.Value), protocol) {
			return err
		}
	}
	return fmt.Errorf("%w by this window", platform.ErrUnsupported)
}
