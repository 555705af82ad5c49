//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"deskhand/platform"
	"deskhand/platform/idle"
)

const (
	fakeInputRequest = 2
	// xtestPointer is the third device that every server makes, and they are numbered from 2.
	xtestPointer = 4
)

func pointerPosition(p *xproto.QueryPointerReply) image.Point {
	return image.Pt(int(p.RootX), int(p.RootY))
}

// onScreen goes by w.Bounds, not by where the window is now: it may be the very thing being dragged.
func onScreen(w platform.Window, p image.Point) image.Point {
	p = p.Add(w.Bounds.Min)
	return image.Pt(min(max(p.X, 0), math.MaxInt16), min(max(p.Y, 0), math.MaxInt16))
}

func (d input) Pointer(ctx context.Context, w platform.Window) (image.Point, error) {
	return call(ctx, d.Display, func() (image.Point, error) {
		p, err := xproto.QueryPointer(d.conn, d.root).Reply()
		if err != nil {
			return image.Point{}, err
		}
		return pointerPosition(p).Sub(w.Bounds.Min), nil
	})
}

func (d *Display) fakeMotion(at image.Point) {
	const absolute = 0
	xtest.FakeInput(d.conn, xproto.MotionNotify, absolute, 0, d.root, int16(at.X), int16(at.Y), 0)
}

// fakeButton presses or releases a button at a place. A real mouse is heard between any two
// requests, even while the server is grabbed, so the place has to be part of the same one. Only
// XInput's form of the event can say it.
func (d *Display) fakeButton(button byte, down bool, at image.Point) {
	const deviceValuator, deviceButtonPress, deviceButtonRelease = 0, 3, 4
	core, device := byte(xproto.ButtonRelease), byte(deviceButtonRelease)
	if down {
		core, device = xproto.ButtonPress, deviceButtonPress
	}
	if !d.ext.xinput {
		xtest.FakeInput(d.conn, core, button, 0, 0, 0, 0, 0)
		return
	}
	body := make([]byte, 2*messageSize)
	event, axes := body[:messageSize], body[messageSize:]
	event[0], event[1], event[31] = d.ext.firstDeviceEvent+device, button, xtestPointer
	axes[0], axes[1], axes[6] = d.ext.firstDeviceEvent+deviceValuator, xtestPointer, 2
	xgb.Put32(axes[8:], uint32(at.X))
	xgb.Put32(axes[12:], uint32(at.Y))
	d.request("XTEST", fakeInputRequest, false, body)
}

// notePointer keeps our own move from counting as somebody's use. The pointer may have stopped
// short, as at the edge of the screen.
func (d *Display) notePointer(sent image.Point) error {
	p, err := xproto.QueryPointer(d.conn, d.root).Reply()
	if err == nil {
		d.activity.placed(sent, pointerPosition(p))
	}
	return err
}

func (d input) Move(ctx context.Context, w platform.Window, p image.Point) error {
	return d.inject(ctx, func() error {
		if _, _, err := d.pointerUse(); err != nil { // our move would hide that of somebody else
			return err
		}
		d.fakeMotion(onScreen(w, p))
		return d.notePointer(onScreen(w, p))
	})
}

func buttonNumber(b platform.MouseButton) byte { return byte(b-platform.LeftButton) + 1 }

// physicalButton undoes a left-handed mapping, which applies to injected presses too.
func (d *Display) physicalButton(number byte) (byte, error) {
	mapping, err := xproto.GetPointerMapping(d.conn).Reply()
	if err != nil {
		return 0, err
	}
	return physicalIn(mapping, number), nil
}

func physicalIn(mapping *xproto.GetPointerMappingReply, number byte) byte {
	if i := slices.Index(mapping.Map, number); i >= 0 {
		return byte(i + 1)
	}
	return number
}

// wheel lists the button presses that make up a scroll.
func wheel(dx, dy int) []byte {
	const up, down, left, right = 4, 5, 6, 7
	repeat := func(button byte, notches int) []byte { return slices.Repeat([]byte{button}, max(notches, 0)) }
	return slices.Concat(repeat(up, -dy), repeat(down, dy), repeat(left, -dx), repeat(right, dx))
}

func (d input) Click(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, _ int) error {
	return d.inject(ctx, func() error { return d.pressButton(ctx, w, p, buttonNumber(b), false) })
}

func (d input) Scroll(ctx context.Context, w platform.Window, p image.Point, dx, dy int) error {
	return d.inject(ctx, func() error {
		mapping, err := xproto.GetPointerMapping(d.conn).Reply()
		if err != nil {
			return err
		}
		if err := d.awaitManager(ctx); err != nil {
			return err
		}
		target := &pointerTarget{w: w, at: p.Add(w.Bounds.Min)}
		defer d.notePointer(target.at) //nolint:errcheck // the caller's own round trip reports a lost connection
		for _, number := range wheel(dx, dy) {
			if err := d.press(ctx, target, physicalIn(mapping, number), false); err != nil {
				return err
			}
			if err := d.awaitManager(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d input) Button(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, down bool) error {
	return d.inject(ctx, func() error {
		if down {
			return d.pressButton(ctx, w, p, buttonNumber(b), true)
		}
		button, err := d.physicalButton(buttonNumber(b))
		if err != nil {
			return err
		}
		return d.releaseButton(ctx, button, onScreen(w, p))
	})
}

// pointerElsewhere reports whether a button's event needs a motion before it. One that is not
// needed could pass for the start of a drag. A device that is reporting its place may do so again
// at any moment, so the pointer's place now says nothing then.
func (d *Display) pointerElsewhere(at image.Point) bool {
	p, err := xproto.QueryPointer(d.conn, d.root).Reply()
	return err != nil || pointerPosition(p) != at || !d.ext.xinput || d.activity.reporting()
}

// releaseButton lets go at a place, with no other client in between. A toolkit that has seen the
// pointer leave a button, and not come back, takes the release for no click.
func (d input) releaseButton(ctx context.Context, button byte, at image.Point) error {
	elsewhere := true
	release := func() {
		if elsewhere {
			d.fakeMotion(at)
		}
		d.fakeButton(button, false, at)
		d.keyboard.record(func(l *loan) {
			l.Buttons = slices.DeleteFunc(l.Buttons, func(h heldButton) bool { return h.Button == button })
		})
	}
	look := func() error { elsewhere = d.pointerElsewhere(at); return nil }
	if d.exclusively(ctx, look, release) != nil {
		release() // the button must not stay down
	}
	return d.notePointer(at)
}

// pressButton presses a button at p if w would get it, and releases it unless told to hold it.
//
// Most window managers hold each press back, to see whether it changes the focus. A frozen one
// would keep it for later, and keys or a ping could overtake even a quick one, so the manager is
// waited for on both sides, while the server is not grabbed. The release waits for it too: one that
// was held back is reported wherever the mouse has got to by then.
func (d input) pressButton(ctx context.Context, w platform.Window, p image.Point, number byte, hold bool) error {
	button, err := d.physicalButton(number)
	if err != nil {
		return err
	}
	if err := d.awaitManager(ctx); err != nil {
		return err
	}
	if hold {
		d.keeper.start(d.Display)
	}
	at, releaseLater := p.Add(w.Bounds.Min), hold || d.hasManager()
	if err := d.press(ctx, &pointerTarget{w: w, at: at}, button, releaseLater); err != nil {
		return err
	}
	_ = d.awaitManager(ctx) // the press is made; a manager that is dragging a window may not answer
	if releaseLater && !hold {
		return d.releaseButton(ctx, button, at)
	}
	return d.notePointer(at)
}

// pointerTarget is a place on the screen, and the window that a press there must reach.
type pointerTarget struct {
	w  platform.Window
	at image.Point
	// top is the root's child that was last found to be w's. It saves reading the scene at each
	// notch of the wheel.
	top xproto.Window
	// elsewhere says that the pointer was not there at the last check.
	elsewhere bool
}

// press checks the target and presses a button on it, with no other client in between.
func (d input) press(ctx context.Context, t *pointerTarget, button byte, hold bool) error {
	d.followGrabs(xproto.Window(t.w.ID))
	return d.whenFree(ctx, func() error {
		return d.exclusively(ctx, func() error { return d.checkPointer(ctx, t) }, func() {
			if hold {
				d.keyboard.record(func(l *loan) { l.Buttons = append(l.Buttons, heldButton{button, t.at}) })
			}
			if t.elsewhere {
				d.fakeMotion(t.at)
			}
			d.fakeButton(button, true, t.at)
			if !hold {
				d.fakeButton(button, false, t.at)
			}
		})
	})
}

// checkPointer gives an error unless a press would reach the target's window as it was seen.
func (d *Display) checkPointer(ctx context.Context, t *pointerTarget) error {
	w, at := t.w, t.at
	if since, held, err := d.pointerUse(); err != nil {
		return err
	} else if held && since < idle.HoldLimit {
		return fmt.Errorf("%w: somebody is holding a mouse button", platform.ErrInterrupted)
	} else if held {
		// X keeps down the buttons of a program that has ended, and swallows every later press. One
		// that a person holds is on another device, and stays.
		for number := range byte(3) {
			xtest.FakeInput(d.conn, xproto.ButtonRelease, number+1, 0, 0, 0, 0, 0)
		}
	}
	// The server's own answer honours shapes and click-through windows.
	hitCookie, askedGrab := xproto.TranslateCoordinates(d.conn, d.root, d.root, int16(at.X), int16(at.Y)), d.askPointerGrab()
	t.elsewhere = d.pointerElsewhere(at)
	hit, err := hitCookie.Reply()
	grabbed := askedGrab()
	if err != nil || t.top != 0 && hit.Child == t.top && !grabbed {
		return err
	}
	s, err := d.readScene()
	if err != nil {
		return err
	}
	if !at.In(s.size) {
		return errors.New("that point is off the screen; move the window first")
	}
	if w.ID == platform.WholeScreen {
		return nil
	}
	switch now, under := s.find(w.ID), s.windowOf(hit.Child); {
	case now == nil:
		return errWindowGone
	case under != now:
		return interruptedBy(under, "is in the way")
	case now.Bounds.Min != w.Bounds.Min:
		return fmt.Errorf("%w: the window has moved", platform.ErrInterrupted)
	case grabbed && len(d.keyboard.loan.Buttons) == 0:
		if holder := d.grabHolder(ctx, s, now); holder != now {
			return unsettled{interruptedBy(holder, "has grabbed the pointer")}
		}
	}
	t.top = hit.Child
	return nil
}

// interruptedBy names the window that would get the input, if it is known.
func interruptedBy(f *surface, what string) error {
	if f == nil {
		return fmt.Errorf("%w: something else %s", platform.ErrInterrupted, what)
	}
	return fmt.Errorf("%w: a window of %q %s", platform.ErrInterrupted, f.App, what)
}
