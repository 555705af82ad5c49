//go:build linux

package x11

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/screensaver"
	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/idle"
)

const (
	// repeatGap is the longest pause in the stream of a tablet or virtual machine that reports
	// its position over and over.
	repeatGap = 250 * time.Millisecond
	// longAgo stands for a last use that deskhand's own input has wiped from the server's memory.
	longAgo = time.Hour
)

// The raw events of XInput 2, which tell of every device whoever has the focus or a grab.
const (
	rawKeyPress = 13 + iota
	rawKeyRelease
	rawButtonPress
	rawButtonRelease
	rawMotion
)

// activity tells other people's and programs' input from ours. The server handles injected input
// within the request, so our own raw events carry the sequence numbers of our own requests.
type activity struct {
	xtest byte

	mu sync.Mutex
	// ours are the requests whose raw events have yet to come.
	ours []uint16
	// used is the last use by somebody else, and presses counts their keys and buttons.
	used    time.Time
	presses int
	// inherited is what used was when this process began.
	inherited time.Time
	// motion is their last raw motion, which came at moved. It was a mere repeat at repeated.
	motion          []byte
	moved, repeated time.Time
	// known are the places where the pointer may be without having been moved by somebody else,
	// and rest is where they last left it.
	known [2]image.Point
	rest  image.Point
}

// watchActivity starts from the server's own idle time, which counts everybody's input.
func (d *Display) watchActivity() error {
	// XWayland hears nothing of what is done in other windows, and may hand our input back as a person's.
	if !d.ext.xinput || !d.ext.saver || d.ext.xwayland {
		return nil
	}
	const selectEvents, queryVersion, allDevices = 46, 47, 0
	const version = 2 | 2<<16 // from 2.1, raw events come during a grab too
	if _, err := d.request("XInputExtension", queryVersion, true, words[uint32](version)).Reply(); err != nil {
		return nil //nolint:nilerr // the server is too old, which Idle reports
	}
	a := &d.activity
	a.xtest = d.conn.Extensions["XTEST"]
	stamp := d.askProperty(d.root, d.atoms.lastInput).first()
	since, idleErr := d.serverIdle()
	now, nowErr := d.now(context.Background())
	pointer, pointerErr := xproto.QueryPointer(d.conn, d.root).Reply()
	if err := cmp.Or(idleErr, nowErr, pointerErr); err != nil {
		return err
	}
	if stamp != 0 && time.Duration(uint32(now)-stamp)*time.Millisecond <= since+idle.Slack {
		since = longAgo
	}
	a.used, a.rest = time.Now().Add(-since), pointerPosition(pointer)
	a.inherited = a.used
	a.placed(a.rest, a.rest)
	d.wire.observer.Store(a)
	const oneMask, oneWord, raw = 1, 1 << 16, 1<<(rawMotion+1) - 1<<rawKeyPress
	return d.request("XInputExtension", selectEvents, false, words(uint32(d.root), oneMask, allDevices|oneWord, raw)).Check()
}

func (d *Display) serverIdle() (time.Duration, error) {
	info, err := screensaver.QueryInfo(d.conn, xproto.Drawable(d.root)).Reply()
	if err != nil {
		return 0, err
	}
	return time.Duration(info.MsSinceUserInput) * time.Millisecond, nil
}

// stampInput tells the next deskhand process that the input up to now was not a person's.
// It says nothing if somebody else has only just been at work too.
func (d *Display) stampInput() {
	d.activity.mu.Lock()
	shared := !d.activity.used.Equal(d.activity.inherited) && time.Since(d.activity.used) < time.Second
	d.activity.mu.Unlock()
	if shared {
		return
	}
	if now, err := d.now(context.Background()); err == nil {
		d.setNumber(d.atoms.lastInput, uint32(now))
	}
}

func (d *Display) setNumber(property xproto.Atom, n uint32) {
	xproto.ChangeProperty(d.conn, xproto.PropModeReplace, d.root, property, xproto.AtomCardinal, 32, 1, words(n))
}

func (a *activity) request(sequence uint16, request []byte) {
	if request[0] == a.xtest && request[1] == fakeInputRequest {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.ours = append(a.ours, sequence)
	}
}

func (a *activity) rawEvent(e []byte) {
	sequence, kind, device, source := xgb.Get16(e[2:]), xgb.Get16(e[8:]), xgb.Get16(e[10:]), xgb.Get16(e[20:])
	// Each event comes again from the master device, but late if a grab has frozen that.
	if device != source {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if i := slices.Index(a.ours, sequence); i >= 0 {
		a.ours = a.ours[i+1:]
		return
	}
	now := time.Now()
	switch kind {
	case rawKeyPress, rawButtonPress:
		a.presses++
	case rawMotion:
		// The same values may be a steady movement or the same place. Idle tells which by the pointer.
		same := bytes.Equal(e[20:], a.motion) && now.Sub(a.moved) < repeatGap
		if a.motion, a.moved = e[20:], now; same {
			a.repeated = now
			return
		}
	}
	a.used = now
}

func (a *activity) pressCount() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.presses
}

// reporting says whether somebody else's pointer device is sending a stream of positions.
func (a *activity) reporting() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Since(a.moved) < repeatGap
}

// placed notes where we sent the pointer, and where it got to.
func (a *activity) placed(sent, reached image.Point) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.known = [...]image.Point{sent, reached}
}

// idle takes in the pointer's position, since a program that warps it causes no raw event.
func (a *activity) idle(pointer image.Point, serverIdle time.Duration) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !slices.Contains(a.known[:], pointer) {
		snappedBack := pointer == a.rest && time.Since(a.repeated) < repeatGap
		if at := time.Now().Add(-serverIdle); !snappedBack && at.After(a.used) {
			a.used = at
		}
		a.known, a.rest = [...]image.Point{pointer, pointer}, pointer
	}
	return time.Since(a.used)
}

func (d input) Idle(ctx context.Context) (time.Duration, error) {
	if d.wire.observer.Load() == nil {
		return 0, fmt.Errorf("%w: this X server does not tell when the mouse and keyboard are used", platform.ErrUnsupported)
	}
	return call(ctx, d.Display, func() (time.Duration, error) {
		k := d.keyboard
		if err := k.lock.Acquire(ctx, 1); err != nil {
			return 0, err
		}
		defer k.lock.Release(1)
		if err := d.reclaim(); err != nil {
			return 0, err
		}
		keysCookie := xproto.QueryKeymap(d.conn)
		since, buttonHeld, err := d.pointerUse()
		keys, keysErr := keysCookie.Reply()
		if err := cmp.Or(err, keysErr); err != nil {
			return 0, err
		}
		for _, code := range k.loan.Keys {
			keys.Keys[code/8] &^= 1 << (code % 8)
		}
		return idle.Since(since, buttonHeld || slices.Max(keys.Keys) != 0), nil
	})
}

// pointerUse gives the time since somebody else's last event, and whether a button is down that
// is not ours.
func (d *Display) pointerUse() (since time.Duration, held bool, err error) {
	pointer, err := xproto.QueryPointer(d.conn, d.root).Reply()
	if err != nil {
		return 0, false, err
	}
	held = pointer.Mask&anyButton != 0 && len(d.keyboard.loan.Buttons) == 0
	if d.wire.observer.Load() == nil {
		return longAgo, held, nil
	}
	serverIdle, err := d.serverIdle()
	return d.activity.idle(pointerPosition(pointer), serverIdle), held, err
}
