//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"deskhand/platform"
)

// input implements platform.Input with XTEST, whose events applications cannot tell from a person's.
type input struct{ *Display }

func (d *Display) fakeKey(code xproto.Keycode, down bool) {
	event := byte(xproto.KeyRelease)
	if down {
		event = xproto.KeyPress
	}
	xtest.FakeInput(d.conn, event, byte(code), 0, 0, 0, 0, 0)
}

// holdKey is fakeKey for a key that stays down when the call returns.
func (d *Display) holdKey(code xproto.Keycode, down bool) {
	defer d.wire.batch()()
	d.keyboard.record(func(l *loan) {
		if l.Keys = slices.DeleteFunc(l.Keys, func(held xproto.Keycode) bool { return held == code }); down {
			l.Keys = append(l.Keys, code)
		}
	})
	d.fakeKey(code, down)
}

// send runs f as the only sender of input.
func (d *Display) send(ctx context.Context, f func() error) error {
	return d.act(ctx, func() error {
		if err := d.keyboard.lock.Acquire(ctx, 1); err != nil {
			return err
		}
		defer d.keyboard.lock.Release(1)
		if err := d.reclaim(); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return f()
	})
}

// inject is send for events that go through XTEST.
func (d input) inject(ctx context.Context, f func() error) error {
	if !d.ext.xtest {
		return fmt.Errorf("%w: the X server has no XTEST extension", platform.ErrUnsupported)
	}
	return d.send(ctx, func() error {
		defer d.stampInput()
		return f()
	})
}

func (d input) Hold(ctx context.Context, modifiers platform.Modifiers, down bool) error {
	return d.inject(ctx, func() error {
		m, err := d.readOwnKeymap()
		if err != nil {
			return err
		}
		mods, err := m.mask(modifiers)
		for _, code := range m.keysFor(mods) {
			d.holdKey(code, down)
		}
		return err
	})
}

func (d input) Press(ctx context.Context, w platform.Window, c platform.Chord) error {
	return d.inject(ctx, func() error { return d.keyboard.press(ctx, w, d.keysTo(w), c) })
}

func (d input) KeyDown(ctx context.Context, w platform.Window, c platform.Chord) error {
	return d.inject(ctx, func() error {
		m, err := d.readOwnKeymap()
		if err != nil {
			return err
		}
		// A spare key would lose its meaning while it is down.
		if sym, err := keySymbol(c.Key); err == nil {
			if _, ok := m.find(sym, m.locks.group); !ok {
				return fmt.Errorf("%w: only a key of the keyboard's layout can be held", platform.ErrUnsupported)
			}
		}
		once := c.Key == platform.KeyEnter || c.Key == platform.KeySpace
		return d.keyboard.press(ctx, w, heldKeys{d.keysTo(w), d.Display, once}, c)
	})
}

// heldKeys leaves down the keys that it presses.
type heldKeys struct {
	keySender
	d *Display
	// once: the key must not repeat.
	once bool
}

func (d *Display) setRepeat(code xproto.Keycode, mode uint32) {
	xproto.ChangeKeyboardControl(d.conn, xproto.KbKey|xproto.KbAutoRepeatMode, []uint32{uint32(code), mode})
}

func (h heldKeys) tap(m *keymap, s keystroke) {
	if control, err := xproto.GetKeyboardControl(h.d.conn).Reply(); h.once && (err != nil || control.AutoRepeats[s.code/8]&(1<<(s.code%8)) != 0) {
		h.d.keyboard.record(func(l *loan) { l.Unrepeated = append(l.Unrepeated, s.code) })
		h.d.setRepeat(s.code, xproto.AutoRepeatModeOff)
	}
	for _, code := range append(m.keysFor(s.mods), s.code) {
		if code != 0 {
			h.d.holdKey(code, true)
		}
	}
}

func (d input) Type(ctx context.Context, w platform.Window, text string) (int, error) {
	var sent atomic.Int64 // on a frozen server, the typing outlasts this call
	err := d.inject(ctx, func() error { return d.keyboard.typeText(ctx, w, d.keysTo(w), text, &sent) })
	return int(sent.Load()), err
}

func (d input) Paste(ctx context.Context, w platform.Window, text string) error {
	return d.inject(ctx, func() error { return d.board.paste(ctx, w, d.keysTo(w), text) })
}

// Release outlasts its own time limit: on a frozen server, it takes effect with the thaw.
func (d input) Release() error {
	k := d.keyboard
	ctx, cancel := context.WithTimeout(context.Background(), k.releaseLimit())
	defer cancel()
	return d.do(ctx, func() error {
		if err := k.lock.Acquire(context.Background(), 1); err != nil {
			return err
		}
		defer k.lock.Release(1)
		if !k.loan.empty() {
			if err := d.giveBack(k.loan); err != nil {
				return err
			}
			k.record(func(l *loan) { *l = loan{InputMethod: l.InputMethod} })
		}
		return errors.Join(k.releaseInputMethod(), d.roundTrip())
	})
}

func (d *realKeys) begin() (*keymap, error) { return d.readOwnKeymap() }

// readOwnKeymap first makes XTEST's keyboard the current one, since it may have a layout of its own.
// Releasing a key that is not down does that, and no application hears of it.
func (d *Display) readOwnKeymap() (*keymap, error) {
	d.fakeKey(d.setup.MinKeycode, false)
	return d.readKeymap()
}

// clear releases the modifiers that anyone holds. They are not pressed again afterwards: had
// the person let go meanwhile, they would be stuck.
func (d *realKeys) clear(m *keymap) error {
	down, err := xproto.QueryKeymap(d.conn).Reply()
	if err != nil {
		return err
	}
	for _, k := range m.keys {
		if k.isModifier() && down.Keys[k.code/8]&(1<<(k.code%8)) != 0 {
			d.holdKey(k.code, false)
		}
	}
	if saved := m.locks; saved != m.plain() {
		d.keyboard.record(func(l *loan) { l.Locks = []byte{saved.mods, saved.group} })
	}
	d.setLocks(m.plain())
	d.cleared = true
	return nil
}

func (d *realKeys) restore(m *keymap) {
	if !d.cleared {
		return
	}
	d.setLocks(m.locks)
	if d.keyboard.loan.Locks != nil {
		d.keyboard.record(func(l *loan) { l.Locks = nil })
	}
}

// rebind rewrites the whole map of XTEST's keyboard, and no other's, in one request. Every
// client reloads the map after each change, which for openbox takes tens of milliseconds.
func (d *realKeys) rebind(m *keymap, meanings map[xproto.Keycode]xproto.Keysym) {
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

func (d *realKeys) tap(m *keymap, s keystroke) {
	defer d.wire.batch()()
	d.sent++
	modifiers := m.keysFor(s.mods)
	for _, code := range modifiers {
		d.fakeKey(code, true)
	}
	// Two modifiers together may be bound to switching the layout, which also swallows the second.
	force := s.code != 0 && (len(modifiers) > 1 || s.group != m.locks.group)
	if force {
		d.setLocks(locks{mods: m.plain().mods | s.mods, group: s.group})
	}
	if s.code != 0 {
		d.fakeKey(s.code, true)
		d.fakeKey(s.code, false)
	}
	if force {
		d.setLocks(m.plain())
	}
	for _, code := range slices.Backward(modifiers) {
		d.fakeKey(code, false)
	}
}
