//go:build linux

package x11

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/poll"
)

// followed is what is selected on another client's window. A window has one mask for each
// connection, so every part of this package asks for the same.
const followed = xproto.EventMaskStructureNotify | xproto.EventMaskPropertyChange | xproto.EventMaskFocusChange |
	xproto.EventMaskEnterWindow | xproto.EventMaskLeaveWindow

func (d *Display) follow(w xproto.Window) {
	if w != xproto.WindowNone && w != d.root && w != d.own {
		xproto.ChangeWindowAttributes(d.conn, w, xproto.CwEventMask, []uint32{followed})
	}
}

type listeners struct {
	mu  sync.Mutex
	all []*func(xgb.Event)
}

// dispatch hands every event to every listener until the connection ends.
func (d *Display) dispatch() {
	defer close(d.lost)
	for {
		event, err := d.conn.WaitForEvent()
		if err != nil {
			continue // for a request whose outcome nobody asked for, such as on a window that has gone
		}
		if event == nil {
			d.wire.Close()
			return
		}
		d.events.mu.Lock()
		all := d.events.all
		d.events.mu.Unlock()
		for _, f := range all {
			(*f)(event)
		}
	}
}

// listen calls f, which must not wait for anything, with each event until stop is called.
func (d *Display) listen(f func(xgb.Event)) (stop func()) {
	d.events.mu.Lock()
	defer d.events.mu.Unlock()
	d.events.all = append(slices.Clip(d.events.all), &f)
	return func() {
		d.events.mu.Lock()
		defer d.events.mu.Unlock()
		d.events.all = slices.DeleteFunc(slices.Clone(d.events.all), func(g *func(xgb.Event)) bool { return g == &f })
	}
}

// expect collects the events that match, from now until stop is called.
func expect[E xgb.Event](d *Display, match func(E) bool) (events <-chan E, stop func()) {
	found := make(chan E, 128) // the longest burst is a browser's requests for one paste, about 20
	return found, d.listen(func(event xgb.Event) {
		if e, ok := event.(E); ok && match(e) {
			platform.Offer(found, e)
		}
	})
}

// await receives from c, or gives poll.ErrTimeout after limit.
func await[T any](ctx context.Context, d *Display, c <-chan T, limit time.Duration) (v T, err error) {
	select {
	case v = <-c:
		return v, nil
	case <-time.After(limit):
		return v, poll.ErrTimeout
	case <-d.lost:
		return v, io.EOF
	case <-ctx.Done():
		return v, ctx.Err()
	}
}

// now gives the server's time, which requests about focus and selections must carry.
func (d *Display) now(ctx context.Context) (xproto.Timestamp, error) {
	events, stop := expect(d, func(e xproto.PropertyNotifyEvent) bool { return e.Window == d.own && e.Atom == d.atoms.clock })
	defer stop()
	xproto.ChangeProperty(d.conn, xproto.PropModeReplace, d.own, d.atoms.clock, xproto.AtomString, 8, 0, nil)
	event, err := await(ctx, d, events, connectLimit)
	return event.Time, err
}

// message encodes a client message about w.
func message(w xproto.Window, kind xproto.Atom, data ...uint32) string {
	var all [5]uint32
	copy(all[:], data)
	return string(xproto.ClientMessageEvent{Format: 32, Window: w, Type: kind, Data: xproto.ClientMessageDataUnionData32New(all[:])}.Bytes())
}
