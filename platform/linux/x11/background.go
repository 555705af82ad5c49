//go:build linux

package x11

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
)

// background implements platform.Input with events sent straight to one window. It has a
// pointer, buttons and modifiers of its own, which the server knows nothing of.
type background struct {
	*Display
	w platform.Window

	// The rest is guarded by the keyboard's lock.
	at    image.Point // on the screen
	state uint16
	// under is the window that gets pointer events, and corner its place on the screen.
	under  xproto.Window
	corner image.Point
	time   xproto.Timestamp
}

const anyButton = xproto.ButtonMask1 | xproto.ButtonMask2 | xproto.ButtonMask3

func (d input) Background(w platform.Window) (platform.Input, error) {
	if w.ID == platform.WholeScreen {
		return nil, fmt.Errorf("%w for the whole screen: background input needs a window", platform.ErrUnsupported)
	}
	return &background{Display: d.Display, w: w, at: w.Bounds.Min.Add(w.Bounds.Size().Div(2))}, nil
}

func (b *background) Background(w platform.Window) (platform.Input, error) {
	return input{b.Display}.Background(w)
}

// deliver runs f once the window is known to be there.
func (b *background) deliver(ctx context.Context, f func() error) error {
	return b.send(ctx, func() (err error) {
		if _, err := xproto.GetGeometry(b.conn, xproto.Drawable(b.w.ID)).Reply(); err != nil {
			return err
		}
		if b.time, err = b.now(ctx); err != nil {
			return err
		}
		return f()
	})
}

// emit sends a key, button or motion event, which all have one layout, to whoever made the window.
func (b *background) emit(to xproto.Window, corner image.Point, kind, detail byte, state uint16) {
	event := xproto.KeyPressEvent{
		Detail: xproto.Keycode(detail), Time: b.time, Root: b.root, Event: to, State: state, SameScreen: true,
		RootX: int16(b.at.X), RootY: int16(b.at.Y), EventX: int16(b.at.X - corner.X), EventY: int16(b.at.Y - corner.Y),
	}.Bytes()
	event[0] = kind
	if kind == xproto.EnterNotify || kind == xproto.LeaveNotify {
		const sameScreen = 2
		event[30], event[31] = xproto.NotifyModeNormal, sameScreen
	}
	xproto.SendEvent(b.conn, false, to, 0, string(event))
}

// aim finds the innermost window under the pointer that listens for buttons. As with a real
// pointer, it stays the same while a button is down.
func (b *background) aim() error {
	if b.state&anyButton != 0 {
		return nil
	}
	next := xproto.Window(b.w.ID)
	for _, p := range b.w.Popups {
		if b.at.Sub(b.w.Bounds.Min).In(p.Bounds) {
			next = xproto.Window(p.ID)
			break
		}
	}
	var under xproto.Window
	var corner image.Point
	for next != 0 {
		cookie := xproto.GetWindowAttributes(b.conn, next)
		p, err := xproto.TranslateCoordinates(b.conn, b.root, next, int16(b.at.X), int16(b.at.Y)).Reply()
		if err != nil {
			return err
		}
		if a, err := cookie.Reply(); under == 0 || err == nil && a.AllEventMasks&xproto.EventMaskButtonPress != 0 {
			under, corner = next, b.at.Sub(image.Pt(int(p.DstX), int(p.DstY)))
		}
		next = p.Child
	}
	// Buttons in Tk and Athena act only once the pointer has entered them.
	if under != b.under {
		b.leave()
		b.emit(under, corner, xproto.EnterNotify, xproto.NotifyDetailNonlinear, b.state)
	}
	b.under, b.corner = under, corner
	return nil
}

func (b *background) leave() {
	if b.under != 0 {
		b.emit(b.under, b.corner, xproto.LeaveNotify, xproto.NotifyDetailNonlinear, b.state)
	}
	b.under = 0
}

func (b *background) Idle(ctx context.Context) (time.Duration, error) {
	return input{b.Display}.Idle(ctx)
}

func (b *background) Pointer(ctx context.Context, w platform.Window) (image.Point, error) {
	if err := b.keyboard.lock.Acquire(ctx, 1); err != nil {
		return image.Point{}, err
	}
	defer b.keyboard.lock.Release(1)
	return b.at.Sub(w.Bounds.Min), nil
}

func (b *background) Move(ctx context.Context, w platform.Window, p image.Point) error {
	return b.pointAt(ctx, w, p, func() {})
}

// pointAt moves the pointer to p, and then runs f.
func (b *background) pointAt(ctx context.Context, w platform.Window, p image.Point, f func()) error {
	return b.deliver(ctx, func() error {
		from, under := b.at, b.under
		b.at = p.Add(w.Bounds.Min)
		if err := b.aim(); err != nil {
			return err
		}
		if b.at != from || b.under != under {
			b.emit(b.under, b.corner, xproto.MotionNotify, xproto.MotionNormal, b.state)
		}
		f()
		return nil
	})
}

func (b *background) button(number byte, down bool) {
	var mask uint16
	if number <= xproto.ButtonIndex5 {
		mask = xproto.ButtonMask1 << (number - 1)
	}
	if down {
		b.emit(b.under, b.corner, xproto.ButtonPress, number, b.state)
		b.state |= mask
	} else {
		b.emit(b.under, b.corner, xproto.ButtonRelease, number, b.state)
		b.state &^= mask
	}
}

func (b *background) Click(ctx context.Context, w platform.Window, p image.Point, button platform.MouseButton, _ int) error {
	return b.pointAt(ctx, w, p, func() {
		b.button(buttonNumber(button), true)
		b.button(buttonNumber(button), false)
	})
}

func (b *background) Button(ctx context.Context, w platform.Window, p image.Point, button platform.MouseButton, down bool) error {
	return b.pointAt(ctx, w, p, func() { b.button(buttonNumber(button), down) })
}

func (b *background) Scroll(ctx context.Context, w platform.Window, p image.Point, dx, dy int) error {
	return b.pointAt(ctx, w, p, func() {
		for _, number := range wheel(dx, dy) {
			b.button(number, true)
			b.button(number, false)
		}
	})
}

func (b *background) Hold(ctx context.Context, modifiers platform.Modifiers, down bool) error {
	return b.deliver(ctx, func() error {
		m, err := b.begin()
		if err != nil {
			return err
		}
		mods, err := m.mask(modifiers)
		if b.state &^= uint16(mods); down {
			b.state |= uint16(mods)
		}
		return err
	})
}

// withFocus tells the window that it has the keyboard for the length of f, because toolkits
// drop keys otherwise. The real focus does not move.
func (b *background) withFocus(ctx context.Context, f func() error) error {
	return b.deliver(ctx, func() error {
		tell := func(kind byte) error {
			_, now, err := b.locate(b.w)
			if err == nil && !now.Focused {
				event := xproto.FocusInEvent{Detail: xproto.NotifyDetailNonlinear, Event: now.client, Mode: xproto.NotifyModeNormal}.Bytes()
				event[0] = kind
				xproto.SendEvent(b.conn, false, now.client, 0, string(event))
			}
			return err
		}
		if err := tell(xproto.FocusIn); err != nil {
			return err
		}
		defer tell(xproto.FocusOut) //nolint:errcheck // the keys may well have closed the window
		return f()
	})
}

func (b *background) Press(ctx context.Context, _ platform.Window, c platform.Chord) error {
	return b.withFocus(ctx, func() error { return b.keyboard.press(ctx, b.w, b, c) })
}

func (b *background) Type(ctx context.Context, _ platform.Window, text string) (int, error) {
	var sent atomic.Int64 // on a frozen server, the typing outlasts this call
	err := b.withFocus(ctx, func() error { return b.keyboard.typeText(ctx, b.w, b, text, &sent) })
	return int(sent.Load()), err
}

func (b *background) KeyDown(context.Context, platform.Window, platform.Chord) error {
	return fmt.Errorf("holding a key is %w in the background", platform.ErrUnsupported)
}

// Paste is not offered: the clipboard belongs to the person who is at work meanwhile.
func (b *background) Paste(context.Context, platform.Window, string) error {
	return fmt.Errorf("pasting is %w in the background; type the text", platform.ErrUnsupported)
}

func (b *background) Release() error {
	ctx, cancel := context.WithTimeout(context.Background(), b.keyboard.releaseLimit())
	defer cancel()
	return b.send(ctx, func() error {
		for number := byte(xproto.ButtonIndex1); number <= xproto.ButtonIndex3; number++ {
			if b.state&(xproto.ButtonMask1<<(number-1)) != 0 {
				b.button(number, false)
			}
		}
		b.state = 0
		b.leave()
		return b.keyboard.releaseInputMethod()
	})
}

func (b *background) begin() (*keymap, error) { return b.readKeymap() }

// The events name their window, so it only has to be there still.
func (b *background) check(ctx context.Context, _ xproto.Keysym) error {
	_, err := xproto.GetGeometry(b.conn, xproto.Drawable(b.w.ID)).Reply()
	return cmp.Or(err, ctx.Err())
}

// Each event carries its own modifiers, so the real keyboard's state is not in the way.
func (b *background) clear(*keymap) error { return nil }
func (b *background) restore(*keymap)     {}

// The events are read with the map of whichever keyboard was used last.
func (b *background) rebind(_ *keymap, meanings map[xproto.Keycode]xproto.Keysym) {
	b.rebindEverywhere(meanings)
}

func (b *background) tap(m *keymap, s keystroke) {
	const groupShift = 13
	codes, state := []xproto.Keycode{s.code}, uint16(s.mods|m.plain().mods)|uint16(s.group)<<groupShift
	if s.code == 0 {
		codes, state = m.keysFor(s.mods), 0
	}
	for _, kind := range [...]byte{xproto.KeyPress, xproto.KeyRelease} {
		for _, code := range codes {
			b.emit(xproto.Window(b.w.ID), b.w.Bounds.Min, kind, byte(code), state)
		}
	}
}
