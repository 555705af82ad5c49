//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/process"
	"deskhand/platform/poll"
)

const (
	// syncLimit is the most that a frozen application may cost a call.
	syncLimit = 3 * time.Second
	// readLimit is how long a slow application may take to read keys that it has been sent.
	// Giving up loses them, so it is generous.
	readLimit = 20 * time.Second
	// blindWait stands in for proof when a window neither answers pings nor has a process here.
	blindWait = 300 * time.Millisecond
)

func (d screen) Sync(ctx context.Context, w platform.Window) error {
	return d.do(ctx, func() error { return d.pingTwice(ctx, w, syncLimit) })
}

// pingTwice allows for a toolkit that answers a ping while earlier events wait in its own queue. By
// the second answer it has been round its loop.
func (d *Display) pingTwice(ctx context.Context, w platform.Window, limit time.Duration) error {
	if err := d.ping(ctx, w, limit); err != nil {
		return err
	}
	return d.exchangePing(ctx, w, limit)
}

// ping returns once w's application has answered a message, which it reads after all the
// input that was sent before.
func (d *Display) ping(ctx context.Context, w platform.Window, limit time.Duration) error {
	if err := d.requireProtocol(w, d.atoms.ping); err != nil {
		return err
	}
	return d.exchangePing(ctx, w, limit)
}

// exchangePing is ping for a window that is known to answer.
func (d *Display) exchangePing(ctx context.Context, w platform.Window, limit time.Duration) error {
	id, token := xproto.Window(w.ID), rand.Uint32()
	answer := make(chan error, 1)
	defer d.listen(func(event xgb.Event) {
		switch e := event.(type) {
		case xproto.ClientMessageEvent:
			if data := e.Data.Data32; e.Type == d.atoms.protocols && data[0] == uint32(d.atoms.ping) && data[1] == token {
				platform.Offer(answer, nil)
			}
		case xproto.DestroyNotifyEvent:
			if e.Window == id {
				platform.Offer(answer, errWindowGone)
			}
		}
	})()
	d.follow(id)
	if err := xproto.SendEventChecked(d.conn, false, id, 0, message(id, d.atoms.protocols, uint32(d.atoms.ping), token, uint32(id))).Check(); err != nil {
		return err
	}
	gone, err := await(ctx, d, answer, limit)
	if err != nil {
		return frozen(w, err)
	}
	return gone
}

// frozenError says who let a wait run out. Which limit ended the wait is only for callers to test.
type frozenError struct {
	who   string
	limit error
}

func (e frozenError) Error() string   { return fmt.Sprintf("%s is %v", e.who, platform.ErrFrozen) }
func (e frozenError) Unwrap() []error { return []error{platform.ErrFrozen, e.limit} }

// blame names the program that was waited for, if err is that of a wait that ran out.
func blame(who string, err error) error {
	if errors.Is(err, poll.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
		return frozenError{who, err}
	}
	return err
}

// frozen is blame for a window's application.
func frozen(w platform.Window, err error) error {
	return blame(fmt.Sprintf("the application %q", w.App), err)
}

// awaitRead returns once w's application has handled every event so far, or has gone.
func (d *Display) awaitRead(ctx context.Context, w platform.Window) error {
	return d.awaitReadWithin(ctx, w, readLimit)
}

func (d *Display) awaitReadWithin(ctx context.Context, w platform.Window, limit time.Duration) error {
	if w.ID == platform.WholeScreen {
		s, err := d.readScene()
		if err != nil {
			return err
		}
		for _, f := range s.surfaces {
			if f.Focused && f.role == listed {
				w = f.Window
			}
		}
	}
	err := d.pingTwice(ctx, w, limit)
	switch err = d.explain(err); {
	case errors.Is(err, platform.ErrGone):
		return nil
	case !errors.Is(err, platform.ErrUnsupported):
		return err
	case w.PID == 0:
		return wait.Sleep(ctx, blindWait)
	}
	return d.awaitSleep(ctx, w, limit)
}

// awaitSleep is the proof for an application that answers no pings, such as xterm. A process
// that stays asleep while the server answers us has no events left, and no reply to wait for.
func (d *Display) awaitSleep(ctx context.Context, w platform.Window, limit time.Duration) error {
	return frozen(w, poll.Until(ctx, limit, func() (bool, error) {
		// The server writes to its clients in turn, so the second answer comes after all that it had for w.
		twice := func() error { return cmp.Or(d.roundTrip(), d.roundTrip()) }
		if err := twice(); err != nil {
			return false, err
		}
		slept, before := process.Asleep(w.PID)
		if err := twice(); err != nil {
			return false, err
		}
		sleeps, after := process.Asleep(w.PID)
		_, err := xproto.GetGeometry(d.conn, xproto.Drawable(w.ID)).Reply()
		return slept && sleeps && before == after || errors.As(err, new(xproto.DrawableError)), nil
	}))
}
