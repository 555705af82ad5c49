//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sync/semaphore"

	"deskhand/platform"
	"deskhand/platform/poll"
)

const (
	// repaintLimit is how long a covered window has to draw what was hidden.
	repaintLimit = 2 * time.Second
	// repaintQuiet is the pause in drawing that ends a repaint: two frames.
	repaintQuiet = 35 * time.Millisecond
)

// backing has the server keep every window's pixels off screen, as a compositor does. A covered
// window can then be captured and watched, and the cursor passes over one without making it repaint.
type backing struct {
	lock *semaphore.Weighted
	on   bool

	mu sync.Mutex
	// unpainted are the windows that were partly hidden when it began. Until they draw again,
	// those parts hold whatever hid them.
	unpainted map[xproto.Window]*repaint
}

type repaint struct {
	damage damage.Damage
	made   uint16
	drawn  bool
}

// keepBacking begins on first use, so that a desktop that is never looked at pays nothing.
func (d *Display) keepBacking(ctx context.Context) error {
	b := &d.backing
	if err := b.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.lock.Release(1)
	if b.on || !d.ext.composite {
		return nil
	}
	s, err := d.readScene()
	if err != nil {
		return err
	}
	// Under a compositor the pixels are there already.
	track := d.ext.damage && !d.ext.xwayland && !d.composited()
	b.mu.Lock()
	b.on, b.unpainted = true, map[xproto.Window]*repaint{}
	d.listen(d.noteRepaint)
	xproto.GrabServer(d.conn) // so that no repaint comes before it is listened for
	composite.RedirectSubwindows(d.conn, d.root, composite.RedirectAutomatic)
	for _, f := range s.surfaces {
		if track && f.shown && (s.covered(f) || s.underTooltip(f)) {
			id, made := d.newDamage(f.client)
			b.unpainted[f.client] = &repaint{damage: id, made: made}
		}
	}
	xproto.UngrabServer(d.conn)
	b.mu.Unlock()
	return d.roundTrip()
}

// composited reports whether a compositing manager draws the screen.
func (d *Display) composited() bool {
	for i := range d.setup.Roots {
		if name := "_NET_WM_CM_S" + strconv.Itoa(i); d.setup.Roots[i].Root == d.root {
			atom, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
			return err == nil && d.selectionOwner(atom.Atom) != 0
		}
	}
	return false
}

func (d *Display) selectionOwner(selection xproto.Atom) xproto.Window {
	reply, err := xproto.GetSelectionOwner(d.conn, selection).Reply()
	if err != nil {
		return 0
	}
	return reply.Owner
}

func (d *Display) noteRepaint(event xgb.Event) {
	e, ok := d.asDamage(event)
	if !ok {
		return
	}
	d.backing.mu.Lock()
	defer d.backing.mu.Unlock()
	if r := d.backing.unpainted[xproto.Window(e.Drawable)]; r != nil && !r.drawn && r.damage == e.Damage && r.made != e.Sequence {
		r.drawn = true
		d.dropDamage(r.damage)
	}
}

// awaitRepaint returns once f's off-screen pixels are all its own.
func (d *Display) awaitRepaint(ctx context.Context, f *surface) error {
	b := &d.backing
	b.mu.Lock()
	r := b.unpainted[f.client]
	b.mu.Unlock()
	if r == nil {
		return nil
	}
	id, _ := d.newDamage(f.client)
	defer d.dropDamage(id)
	drawing, stop := expect(d, func(event extensionEvent) bool { e, ok := d.asDamage(event); return ok && e.Damage == id })
	defer stop()

	// An answer to a ping shows that the application has seen what it must draw. Without
	// pings, only the drawing itself shows it.
	pinged := d.ping(ctx, f.Window, repaintLimit)
	err := pinged
	if err == nil || errors.Is(err, platform.ErrUnsupported) {
		err = poll.Until(ctx, repaintLimit, func() (bool, error) {
			b.mu.Lock()
			defer b.mu.Unlock()
			return r.drawn, nil
		})
	}
	if errors.Is(err, poll.ErrTimeout) && pinged != nil {
		return fmt.Errorf("the window was %w and has not drawn itself since; bring it to the front, or wait until it responds", platform.ErrCovered)
	} else if err != nil && !errors.Is(err, poll.ErrTimeout) {
		return err
	}
	const mostFrames = 10 // an animation never pauses
	for deadline := time.Now().Add(mostFrames * repaintQuiet); time.Now().Before(deadline); {
		if _, err := await(ctx, d, drawing, repaintQuiet); err != nil {
			break
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.unpainted, f.client)
	return nil
}

// underTooltip reports whether a tooltip hides some of f. Unlike a menu, it is left out of f's picture.
func (s scene) underTooltip(f *surface) bool {
	return slices.ContainsFunc(s.surfaces, func(other *surface) bool {
		return other.role == tooltip && other.shown && other.outer.Overlaps(f.Bounds)
	})
}

// covered reports whether any of f's content is off the screen or behind a window that is not its own.
func (s scene) covered(f *surface) bool {
	for _, other := range s.surfaces {
		if other == f {
			break
		}
		if other.shown && other.role != overlay && other.owner != f && other.outer.Overlaps(f.Bounds) {
			return true
		}
	}
	return !f.Bounds.In(s.size)
}
