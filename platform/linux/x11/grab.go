//go:build linux

package x11

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/poll"
)

// A client that grabs the pointer or keyboard gets all of its events, whatever is under the
// pointer or has the focus. X says that there is a grab, but not whose.

// settleLimit is how long a passing state may last: a grab by a menu that is closing, or the focus
// on its way from one window to the next.
const settleLimit = 250 * time.Millisecond

// unsettled is an interruption that may pass by itself.
type unsettled struct{ error }

func (e unsettled) Unwrap() error { return e.error }

// whenFree tries f again for as long as it is unsettled, up to settleLimit.
func (d *Display) whenFree(ctx context.Context, f func() error) (last error) {
	err := poll.Until(ctx, settleLimit, func() (bool, error) {
		last = f()
		return !errors.As(last, new(unsettled)), nil
	})
	if err != nil && !errors.Is(err, poll.ErrTimeout) {
		return err
	}
	return last
}

// askKeyboardGrab tries a grab that cannot succeed, since our window is not shown. The reason for
// the refusal tells whether another client has one, and no application hears of it.
func (d *Display) askKeyboardGrab() (grabbed func() bool) {
	cookie := xproto.GrabKeyboard(d.conn, false, d.own, xproto.TimeCurrentTime, xproto.GrabModeAsync, xproto.GrabModeAsync)
	return func() bool {
		reply, err := cookie.Reply()
		return err == nil && reply.Status == xproto.GrabStatusAlreadyGrabbed
	}
}

// askPointerGrab is askKeyboardGrab for the pointer.
func (d *Display) askPointerGrab() (grabbed func() bool) {
	cookie := xproto.GrabPointer(d.conn, false, d.own, 0, xproto.GrabModeAsync, xproto.GrabModeAsync, 0, 0, xproto.TimeCurrentTime)
	return func() bool {
		reply, err := cookie.Reply()
		return err == nil && reply.Status == xproto.GrabStatusAlreadyGrabbed
	}
}

// grabs has the followed windows that were seen to grab the keyboard and the pointer. Those that
// do so with no pop-up to show for it are viewers of other machines, and Java's menus.
type grabs struct{ keyboard, pointer atomic.Uint32 }

func (d *Display) watchGrabs() {
	g := &d.grabs
	note := func(holder *atomic.Uint32, w xproto.Window, entered bool, mode, detail byte) {
		switch {
		case mode != xproto.NotifyModeGrab && mode != xproto.NotifyModeUngrab, w == d.root, detail >= xproto.NotifyDetailPointer:
		case mode == xproto.NotifyModeGrab && (entered || detail == xproto.NotifyDetailInferior):
			holder.Store(uint32(w))
		default:
			holder.Store(0)
		}
	}
	d.listen(func(event xgb.Event) {
		switch e := event.(type) {
		case xproto.FocusInEvent:
			note(&g.keyboard, e.Event, true, e.Mode, e.Detail)
		case xproto.FocusOutEvent:
			note(&g.keyboard, e.Event, false, e.Mode, e.Detail)
		case xproto.EnterNotifyEvent:
			note(&g.pointer, e.Event, true, e.Mode, e.Detail)
		case xproto.LeaveNotifyEvent:
			note(&g.pointer, e.Event, false, e.Mode, e.Detail)
		}
	})
	if last := d.askProperty(d.root, d.atoms.lastGrab).first(); last != 0 && d.askKeyboardGrab()() {
		g.keyboard.Store(last)
		d.follow(xproto.Window(last))
	}
}

// followGrabs has a grab by w seen. Java grabs with one of its window's children while another has
// the focus, which the window itself hears nothing of.
func (d *Display) followGrabs(w xproto.Window) {
	d.follow(w)
	tree, err := xproto.QueryTree(d.conn, w).Reply()
	if err != nil {
		return // what comes next finds that it has gone
	}
	for _, child := range tree.Children {
		if d.sameClient(child, w) {
			d.follow(child)
		}
	}
}

// rememberGrab lets the next process go on in a menu that this one has opened.
func (d *Display) rememberGrab() { d.setNumber(d.atoms.lastGrab, d.grabs.keyboard.Load()) }

// grabHolder gives the listed window whose application has the grab, or nil if nothing shows
// whose it is. That is the owner of the topmost pop-up over w, or else a window seen to take it.
func (d *Display) grabHolder(ctx context.Context, s scene, w *surface) *surface {
	for _, f := range s.surfaces {
		if f.unmanaged && f.Kind == platform.PopupWindow && !f.notification {
			// The menus and submenus of a panel are listed each by itself.
			if w != nil && w.unmanaged && d.sameClient(f.client, w.client) {
				return w
			}
			return f.window()
		}
		if f == w {
			break
		}
	}
	if _, err := d.now(ctx); err != nil { // its event follows those that tell of the grab
		return nil
	}
	for _, seen := range [...]uint32{d.grabs.keyboard.Load(), d.grabs.pointer.Load()} {
		seen := xproto.Window(seen)
		if f := s.windowOf(d.topsOf([]xproto.Window{seen}, s.tops)[seen]); f != nil {
			return f
		}
	}
	return nil
}
