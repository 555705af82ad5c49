//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
)

const (
	// managerPatience is how long typing waits for a window manager before it goes on without.
	managerPatience = 200 * time.Millisecond
	// pacedKeys is how many keys each wait for the application to have read the one before. That
	// takes half as long again, so in longer text only the keys that can press a button wait.
	pacedKeys = 100
)

// realKeys is the keySender for one call's XTEST events, which go to whoever has the keyboard.
type realKeys struct {
	*Display
	// w is the window that must have the keyboard. For the whole screen, it becomes the one that
	// has it at the first key.
	w platform.Window
	// presses is how many keys and buttons other people had pressed at the start.
	presses int
	// approved is the last route that was found to lead to w.
	approved *keyRoute

	sent                          int
	cleared, noPings, slowManager bool
}

// keyRoute is all that decides where the server sends a key.
type keyRoute struct {
	focus xproto.Window
	// under is the root's child under the pointer, while the keys follow the pointer.
	under   xproto.Window
	grabbed bool
}

func (d *Display) keysTo(w platform.Window) *realKeys {
	d.followGrabs(xproto.Window(w.ID))
	return &realKeys{Display: d, w: w, presses: d.activity.pressCount()}
}

func (d *realKeys) check(ctx context.Context, next xproto.Keysym) error {
	if d.sent > 0 && (d.sent < pacedKeys || next == ' ' || next == symReturn || next == symTab) {
		if err := d.awaitLastKey(ctx); err != nil {
			return err
		}
	}
	return d.whenFree(ctx, func() error {
		route, err := d.readKeyRoute()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if d.activity.pressCount() != d.presses {
			return fmt.Errorf("%w: somebody pressed a key or a mouse button", platform.ErrInterrupted)
		}
		// A grab may pass from one client to another between two looks.
		if d.approved != nil && *d.approved == route && !route.grabbed {
			return nil
		}
		if err := d.checkRoute(ctx, route); err != nil {
			return err
		}
		d.approved = &route
		return nil
	})
}

// awaitLastKey keeps keys from piling up at a slow application. If it opened a dialog, its toolkit
// would hand them all to that, whichever window the server had addressed them to.
func (d *realKeys) awaitLastKey(ctx context.Context) error {
	if d.noPings {
		return nil
	}
	// A window that has gone is for the check of the route to report.
	if err := d.exchangePing(ctx, d.w, readLimit); err != nil && !errors.Is(d.explain(err), platform.ErrGone) {
		return err
	}
	// A new window has the focus only once the manager has dealt with it.
	d.slowManager = d.slowManager || d.awaitManagerWithin(ctx, managerPatience) != nil
	return nil
}

func (d *Display) readKeyRoute() (keyRoute, error) {
	end := d.wire.batch()
	grabbed, cookie := d.askKeyboardGrab(), xproto.GetInputFocus(d.conn)
	end()
	focus, err := cookie.Reply()
	if err != nil {
		return keyRoute{}, err
	}
	route := keyRoute{focus: focus.Focus, grabbed: grabbed()}
	if route.focus == xproto.InputFocusPointerRoot || route.focus == d.root {
		pointer, err := xproto.QueryPointer(d.conn, d.root).Reply()
		if err != nil {
			return route, err
		}
		route.under = pointer.Child
	}
	return route, nil
}

func (d *realKeys) checkRoute(ctx context.Context, route keyRoute) error {
	s, err := d.readScene()
	if err != nil {
		return err
	}
	wanted := s.find(d.w.ID)
	holder := s.windowOf(cmp.Or(route.under, d.topsOf([]xproto.Window{route.focus}, s.tops)[route.focus]))
	// In a drag of ours, the grab is that of the application that is being dragged from.
	if route.grabbed && len(d.keyboard.loan.Buttons) == 0 {
		holder = d.grabHolder(ctx, s, cmp.Or(wanted, holder))
	}
	switch {
	case d.w.ID == platform.WholeScreen && (holder == nil || d.approved == nil):
		if holder != nil {
			d.w = holder.Window
		}
	case d.w.ID != platform.WholeScreen && wanted == nil && d.sent == 0:
		return errWindowGone
	case holder == nil || holder != wanted && route.grabbed:
		return unsettled{interruptedBy(holder, "has the keyboard")}
	case holder != wanted:
		return interruptedBy(holder, "has the keyboard")
	}
	if d.approved == nil {
		d.noPings = d.requireProtocol(d.w, d.atoms.ping) != nil
	}
	return nil
}
