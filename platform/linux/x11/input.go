//go:build linux

package x11

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"deskhand/platform"
)

// input implements platform.Input with XTEST, whose events cannot be told from a person's.
type input struct{ *Display }

// control is a key or a button, by the event that presses it. The next event releases it.
type control struct{ press, detail byte }

func keyControl(code xproto.Keycode) control { return control{xproto.KeyPress, byte(code)} }

func (d input) fake(c control, down bool) {
	event := c.press
	if !down {
		event++
	}
	xtest.FakeInput(d.conn, event, c.detail, 0, 0, 0, 0, 0)
}

// hold is fake for what stays down when the call returns.
func (d input) hold(c control, down bool) {
	k := d.keyboard
	if k.held = slices.DeleteFunc(k.held, func(h control) bool { return h == c }); down {
		k.held = append(k.held, c)
	}
	d.fake(c, down)
}

// send runs f as the only sender of input.
func (d *Display) send(ctx context.Context, f func() error) error {
	return d.act(ctx, func() error {
		if err := d.keyboard.turn.Take(ctx); err != nil {
			return err
		}
		defer d.keyboard.turn.Give()
		if err := ctx.Err(); err != nil {
			return err
		}
		return f()
	})
}

func (d input) inject(ctx context.Context, f func() error) error {
	if !d.ext.xtest {
		return fmt.Errorf("%w: the X server has no XTEST extension", platform.ErrUnsupported)
	}
	return d.send(ctx, f)
}

func (d input) Pointer(ctx context.Context, w platform.Window) (image.Point, error) {
	return call(ctx, d.Display, func() (image.Point, error) {
		p, err := xproto.QueryPointer(d.conn, d.root).Reply()
		if err != nil {
			return image.Point{}, err
		}
		return image.Pt(int(p.RootX), int(p.RootY)).Sub(w.Bounds.Min), nil
	})
}

// Move goes by w.Bounds, not by where the window is now: it may be the very thing being dragged.
// The pointer stops at the edge of the screen.
func (d input) Move(ctx context.Context, w platform.Window, p image.Point) error {
	return d.inject(ctx, func() error {
		if err := d.releaseAbandoned(); err != nil {
			return err
		}
		p = p.Add(w.Bounds.Min)
		const absolute, farthest = 0, 1<<15 - 1
		xtest.FakeInput(d.conn, xproto.MotionNotify, absolute, 0, d.root, int16(min(max(p.X, 0), farthest)), int16(min(max(p.Y, 0), farthest)), 0)
		return nil
	})
}

// releaseAbandoned lets go of the buttons of a program that was killed in a drag. X leaves them
// down, and swallows every later press. One that a person holds is on another device, and stays.
func (d input) releaseAbandoned() error {
	if len(d.keyboard.held) > 0 {
		return nil
	}
	pointer, err := xproto.QueryPointer(d.conn, d.root).Reply()
	if err == nil && pointer.Mask&(xproto.ButtonMask1|xproto.ButtonMask2|xproto.ButtonMask3) != 0 {
		for number := range byte(3) {
			d.fake(control{xproto.ButtonPress, number + 1}, false)
		}
	}
	return err
}

func buttonNumber(b platform.MouseButton) byte { return byte(b-platform.LeftButton) + 1 }

// wheel lists the button presses that make up a scroll.
func wheel(dx, dy int) []byte {
	const up, down, left, right = 4, 5, 6, 7
	turn := func(button byte, notches int) []byte { return slices.Repeat([]byte{button}, max(notches, 0)) }
	return slices.Concat(turn(up, -dy), turn(down, dy), turn(left, -dx), turn(right, dx))
}

func (d input) buttonHere(ctx context.Context, b platform.MouseButton, down bool, _ int) error {
	return d.inject(ctx, func() error { return d.button(ctx, buttonNumber(b), down) })
}

// button presses or releases a button. Most window managers hold each press back, to see
// whether it changes the focus. A frozen one would keep it for later, and keys or a ping could
// overtake even a quick one, so the manager is waited for on both sides of a press.
func (d input) button(ctx context.Context, number byte, down bool) error {
	// A left-handed mapping applies to injected presses too.
	mapping, err := xproto.GetPointerMapping(d.conn).Reply()
	if err != nil {
		return err
	}
	c := control{xproto.ButtonPress, number}
	if i := slices.Index(mapping.Map, number); i >= 0 {
		c.detail = byte(i + 1)
	}
	if !down {
		d.hold(c, false)
		return nil
	}
	if err := d.awaitManager(ctx); err != nil {
		return err
	}
	d.hold(c, true)
	_ = d.awaitManager(ctx) // the press is made; a manager that is dragging a window may not answer
	return nil
}

func (d input) scrollHere(ctx context.Context, dx, dy int) error {
	return d.inject(ctx, func() error {
		for _, number := range wheel(dx, dy) {
			for _, down := range [...]bool{true, false} {
				if err := d.button(ctx, number, down); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (d input) Hold(ctx context.Context, modifiers platform.Modifiers, down bool) error {
	return d.inject(ctx, func() error {
		m, err := d.begin()
		if err != nil {
			return err
		}
		mods, err := m.mask(modifiers)
		for _, code := range m.keysFor(mods) {
			d.hold(keyControl(code), down)
		}
		return err
	})
}

func (d input) Press(ctx context.Context, w platform.Window, c platform.Chord) error {
	return d.inject(ctx, func() error { return d.keyboard.press(ctx, w, d, c) })
}

func (d input) typeAll(ctx context.Context, w platform.Window, text string) error {
	return d.inject(ctx, func() error { return d.keyboard.typeText(ctx, w, d, text) })
}

func (d input) Paste(ctx context.Context, w platform.Window, text string) error {
	return d.inject(ctx, func() error { return d.board.paste(ctx, w, d, text) })
}

// Release outlasts its own time limit: on a frozen server, it takes effect with the thaw.
func (d input) Release() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	return d.do(ctx, func() error {
		k := d.keyboard
		k.turn <- struct{}{}
		defer k.turn.Give()
		for _, c := range slices.Backward(k.held) {
			d.fake(c, false)
		}
		k.held = nil
		return d.roundTrip()
	})
}

// begin first makes XTEST's keyboard the current one, since it may have a layout of its own.
// Releasing a key that is not down does that, and no application hears of it.
func (d input) begin() (*keymap, error) {
	d.fake(keyControl(d.setup.MinKeycode), false)
	return d.readKeymap()
}

// clear releases the modifiers that anyone holds. They are not pressed again afterwards: had
// the person let go meanwhile, they would be stuck.
func (d input) clear(m *keymap) error {
	down, err := xproto.QueryKeymap(d.conn).Reply()
	if err != nil {
		return err
	}
	for _, k := range m.keys {
		if k.isModifier() && down.Keys[k.code/8]&(1<<(k.code%8)) != 0 {
			d.hold(keyControl(k.code), false)
		}
	}
	d.setLocks(m.plain())
	return nil
}

func (d input) restore(m *keymap) { d.setLocks(m.locks) }

// rebind rewrites the whole map of XTEST's keyboard, and no other's, in one request. Every
// client reloads the map after each change, which for openbox takes tens of milliseconds.
func (d input) rebind(m *keymap, meanings map[xproto.Keycode]xproto.Keysym) {
	keys := slices.Clone(m.keys)
	for i, k := range keys {
		if sym := meanings[k.code]; sym != 0 {
			keys[i] = k.withSymbol(sym)
		}
	}
	// A server refuses a map whose widths and types disagree, even its own.
	if d.writeKeys(xtestKeyboard, keys) != nil {
		d.rebindEverywhere(meanings)
	}
}

func (d input) strike(m *keymap, s stroke) {
	modifiers := m.keysFor(s.mods)
	for _, code := range modifiers {
		d.fake(keyControl(code), true)
	}
	// Two modifiers together may be bound to switching the layout, which also swallows the second.
	force := s.code != 0 && (len(modifiers) > 1 || s.group != m.locks.group)
	if force {
		d.setLocks(locks{mods: m.plain().mods | s.mods, group: s.group})
	}
	if s.code != 0 {
		d.fake(keyControl(s.code), true)
		d.fake(keyControl(s.code), false)
	}
	if force {
		d.setLocks(m.plain())
	}
	for _, code := range slices.Backward(modifiers) {
		d.fake(keyControl(code), false)
	}
}

func (d input) Idle(context.Context) (time.Duration, error) { return 0, platform.ErrUnsupported }

func (d input) Click(ctx context.Context, w platform.Window, at image.Point, button platform.MouseButton, clicks int) error {
	if err := d.Move(ctx, w, at); err != nil {
		return err
	}
	if err := d.buttonHere(ctx, button, true, clicks); err != nil {
		return err
	}
	return d.buttonHere(ctx, button, false, clicks)
}

func (d input) Button(ctx context.Context, w platform.Window, at image.Point, button platform.MouseButton, down bool) error {
	if err := d.Move(ctx, w, at); err != nil {
		return err
	}
	return d.buttonHere(ctx, button, down, 1)
}

func (d input) Scroll(ctx context.Context, w platform.Window, at image.Point, dx, dy int) error {
	if err := d.Move(ctx, w, at); err != nil {
		return err
	}
	return d.scrollHere(ctx, dx, dy)
}

func (d input) Type(ctx context.Context, w platform.Window, text string) (int, error) {
	if err := d.typeAll(ctx, w, text); err != nil {
		return 0, err
	}
	return len(text), nil
}
