//go:build linux

package x11

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xtest"

	"deskhand/platform"
)

// grabLimit is the longest that every other client is kept waiting. A check takes a millisecond,
// and a few round trips on a remote display.
const grabLimit = time.Second

// Requests of the core protocol and of the SYNC extension, which xgb lacks.
const (
	grabServerRequest, ungrabServerRequest, getInputFocusRequest = 36, 37, 43

	syncInitialize, syncListSystemCounters, syncCreateCounter, syncSetCounter, syncAwait = 0, 1, 2, 3, 7
)

// serverGrab keeps other clients from changing the windows between a check and the input that
// relies on it.
//
// A process that was stopped while it had grabbed the server would freeze the desktop. So the grab
// is made on a second connection, in one write that also holds its end: grab, wait for our counter
// or for grabLimit, ungrab. The main connection is let through meanwhile.
type serverGrab struct {
	mu   sync.Mutex
	wire *wire

	// The rest is guarded by the keyboard's lock.
	clock, counter, count uint32
}

// exclusively runs check, and if that passes, act, with no other client served in between. act
// must not wait for a reply.
func (d *Display) exclusively(ctx context.Context, check func() error, act func()) error {
	start := time.Now()
	if d.ext.sync {
		ungrab, err := d.grabServer(ctx)
		if err != nil {
			return err
		}
		defer ungrab()
	}
	if err := errors.Join(check(), ctx.Err()); err != nil {
		return err
	}
	if time.Since(start) >= grabLimit {
		return unsettled{fmt.Errorf("%w: the X server was too slow to say what is under the pointer", platform.ErrInterrupted)}
	}
	defer d.wire.batch()()
	act()
	return nil
}

func (d *Display) grabServer(ctx context.Context) (ungrab func(), err error) {
	g := &d.serverGrab
	second, err := g.connect(ctx, d)
	if err != nil {
		return nil, err
	}
	g.count++
	const absolute, relative, atLeast, noEvent = 0, 1, 2, 1<<31 - 1
	conditions := words(g.counter, absolute, 0, g.count, atLeast, noEvent, 0, g.clock, relative, 0, uint32(grabLimit.Milliseconds()), atLeast, noEvent, 0)
	if _, err := second.Conn.Write(slices.Concat(
		encodeRequest(grabServerRequest, 0, nil), encodeRequest(getInputFocusRequest, 0, nil),
		encodeRequest(d.conn.Extensions["SYNC"], syncAwait, conditions), encodeRequest(ungrabServerRequest, 0, nil),
	)); err != nil {
		return nil, err
	}
	ungrab = func() {
		defer d.wire.batch()()
		d.request("SYNC", syncSetCounter, false, words(g.counter, 0, g.count))
		xtest.GrabControl(d.conn, false)
	}
	// The reply shows that the grab is in force. Events that go to every client come here too.
	for message := make([]byte, messageSize); message[0] != replyMessage; {
		if _, err := io.ReadFull(second, message); err != nil {
			return nil, err
		}
	}
	return ungrab, nil
}

// connect opens the second connection on first use, and lets the main one through a grab.
func (g *serverGrab) connect(ctx context.Context, d *Display) (*wire, error) {
	if err := xtest.GrabControlChecked(d.conn, true).Check(); err != nil {
		return nil, err
	}
	g.mu.Lock()
	second := g.wire
	g.mu.Unlock()
	if second != nil {
		return second, nil
	}
	const version = 3 | 1<<8
	d.request("SYNC", syncInitialize, true, words[uint32](version))
	counters, err := d.request("SYNC", syncListSystemCounters, true, nil).Reply()
	if err != nil {
		return nil, err
	}
	const nameOffset = 14 // past a counter's id, its resolution and the length of its name
	name := bytes.Index(counters, []byte("SERVERTIME"))
	if name < nameOffset {
		return nil, fmt.Errorf("%w: the X server has no clock", platform.ErrUnsupported)
	}
	g.clock = xgb.Get32(counters[name-nameOffset:])
	if g.counter, err = d.newID(); err != nil {
		return nil, err
	}
	if err := d.request("SYNC", syncCreateCounter, false, words(g.counter, 0, 0)).Check(); err != nil {
		return nil, err
	}
	if second, err = dial(ctx, d.addr, d.env, d.hostname); err != nil {
		return nil, err
	}
	const accepted = 1
	var status [1]byte
	_, err = second.Write(nil)
	if err == nil {
		_, err = second.Read(status[:])
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, second, int64(second.unread))
	}
	if err != nil || status[0] != accepted {
		second.Close()
		return nil, errors.Join(errors.New("the X server refused a second connection"), err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.wire = second
	return second, nil
}

func (g *serverGrab) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.wire != nil {
		g.wire.Close()
	}
}
