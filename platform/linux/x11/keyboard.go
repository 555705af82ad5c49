//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/sync/semaphore"

	"deskhand/platform"
)

// keyboard turns text and chords into keystrokes, for real and for background input alike.
type keyboard struct {
	d *Display
	// lock is held by whatever sends input.
	lock *semaphore.Weighted
	// loan is what has to be put back. It is guarded by lock.
	loan   loan
	method inputMethod
	// watching counts the goroutines that wait to give an input method back.
	watching sync.WaitGroup
}

func newKeyboard(d *Display) *keyboard { return &keyboard{d: d, lock: semaphore.NewWeighted(1)} }

// keySender delivers keystrokes.
type keySender interface {
	// begin gives the layout that the keystrokes will be read with.
	begin() (*keymap, error)
	// check gives an error unless the next key would reach the window.
	check(ctx context.Context, next xproto.Keysym) error
	// clear takes held modifiers and locks out of the way, until restore.
	clear(m *keymap) error
	restore(m *keymap)
	// rebind gives spare keycodes new meanings; 0 takes a meaning away.
	rebind(m *keymap, meanings map[xproto.Keycode]xproto.Keysym)
	// tap presses and releases a key. A keystroke without a keycode taps its modifiers.
	tap(m *keymap, s keystroke)
}

func (d *Display) readKeymap() (*keymap, error) {
	if !d.ext.xkb {
		return nil, fmt.Errorf("%w: the X server has no XKEYBOARD extension", platform.ErrUnsupported)
	}
	keys, err := d.readKeys()
	if err != nil {
		return nil, err
	}
	l, err := d.readLocks()
	return newKeymap(keys, l), err
}

// typing is one call's use of the keyboard.
type typing struct {
	d   *Display
	w   platform.Window
	out keySender
	m   *keymap
	// lent are the spare keycodes that stand for characters which the layout lacks.
	lent map[xproto.Keysym]xproto.Keycode
}

// use runs f with a clear keyboard, and leaves the keymap and the locks as they were.
func (k *keyboard) use(ctx context.Context, w platform.Window, out keySender, f func(*typing) error) error {
	m, err := out.begin()
	if err != nil {
		return err
	}
	t := &typing{d: k.d, w: w, out: out, m: m, lent: map[xproto.Keysym]xproto.Keycode{}}
	err = f(t)
	out.restore(m)
	if err == nil {
		err = k.drainInputMethod(ctx, w)
	}
	// Keys that were sent before an interruption count as delivered, so they must be read too.
	if (err == nil || errors.Is(err, platform.ErrInterrupted)) && len(t.lent) > 0 {
		err = errors.Join(err, k.d.awaitRead(ctx, w))
	}
	// After a failure, keys that are still unread come to mean nothing, never something else.
	t.relend(nil)
	return err
}

// typeText adds to sent the bytes of each key as it goes.
func (k *keyboard) typeText(ctx context.Context, w platform.Window, out keySender, text string, sent *atomic.Int64) error {
	syms, err := textSymbols(text)
	if err != nil {
		return err
	}
	return k.use(ctx, w, out, func(t *typing) error {
		group := t.m.locks.group
		keystrokes := map[xproto.Keysym]keystroke{}
		var missing []xproto.Keysym
		for _, sym := range syms {
			if _, seen := keystrokes[sym]; !seen {
				keystrokes[sym], _ = t.m.find(sym, group)
			}
			if keystrokes[sym].code == 0 {
				missing = append(missing, sym)
			}
		}
		if len(missing) > 0 && len(t.m.spare()) == 0 {
			return errNoSpareKey
		}
		for i, sym := range syms {
			s := keystrokes[sym]
			onLayout := s.code != 0
			relent := !onLayout && t.lent[sym] == 0
			if relent {
				if err := t.lend(ctx, missing); err != nil {
					return err
				}
			}
			if !onLayout {
				s, missing = keystroke{code: t.lent[sym], group: group}, missing[1:]
			}
			// After a Tab or Enter, the focus may be on its way to another field.
			if i > 0 && (syms[i-1] == symTab || syms[i-1] == symReturn || k.queueIsFull(w, i)) {
				if err := k.drainInputMethod(ctx, w); err != nil {
					return err
				}
			}
			if err := k.suspendInputMethod(ctx, w); err != nil {
				return err
			}
			if err := out.check(ctx, sym); err != nil {
				return err
			}
			if relent || i == 0 {
				if err := out.clear(t.m); err != nil {
					return err
				}
			}
			out.tap(t.m, s)
			_, size := platform.NextKey(text[sent.Load():])
			sent.Add(int64(size))
		}
		return nil
	})
}

func (k *keyboard) press(ctx context.Context, w platform.Window, out keySender, c platform.Chord) (err error) {
	var sym xproto.Keysym
	if c.Key != "" {
		if sym, err = keySymbol(c.Key); err != nil {
			return err
		}
	}
	return k.use(ctx, w, out, func(t *typing) error {
		mods, err := t.m.mask(c.Modifiers)
		if err != nil {
			return err
		}
		s := keystroke{group: t.m.locks.group}
		if found, ok := t.m.findInAnyGroup(sym); sym != 0 && ok {
			s = found
		} else if sym != 0 {
			if err := t.lend(ctx, []xproto.Keysym{sym}); err != nil {
				return err
			}
			s.code = t.lent[sym]
		}
		if composes(c) {
			if err := k.suspendInputMethod(ctx, w); err != nil {
				return err
			}
		}
		if err := out.check(ctx, sym); err != nil {
			return err
		}
		if err := out.clear(t.m); err != nil {
			return err
		}
		s.mods |= mods
		out.tap(t.m, s)
		// A lock key is pressed for the sake of the change.
		switch sym {
		case symCapsLock:
			t.m.locks.mods ^= xproto.ModMaskLock
		case symNumLock:
			t.m.locks.mods ^= t.m.numLock
		}
		return nil
	})
}

var errNoSpareKey = fmt.Errorf("%w: the keyboard layout lacks some of these characters and has no spare key for them; paste the text instead", platform.ErrUnsupported)

// lend gives spare keycodes to as many of the coming keysyms as there is room for.
//
// An application looks a keycode up when it gets round to the event, in the keymap as it is by
// then. So no keycode changes its meaning until the application has read every use of it.
func (t *typing) lend(ctx context.Context, coming []xproto.Keysym) error {
	spare := t.m.spare()
	if len(spare) == 0 {
		return errNoSpareKey
	}
	if len(t.lent) > 0 {
		if err := errors.Join(t.d.awaitRead(ctx, t.w), t.d.keyboard.drainInputMethod(ctx, t.w)); err != nil {
			return err
		}
	}
	var next []xproto.Keysym
	for _, sym := range coming {
		if len(next) == len(spare) {
			break
		}
		if !slices.Contains(next, sym) {
			next = append(next, sym)
		}
	}
	t.relend(next)
	// Some applications hear of the change on one connection and of the keys on another.
	return t.d.awaitRead(ctx, t.w)
}

// relend ends every loan, and lends a keycode to each of syms.
func (t *typing) relend(syms []xproto.Keysym) {
	meanings, spare := map[xproto.Keycode]xproto.Keysym{}, t.m.spare()
	for _, code := range t.lent {
		meanings[code] = 0
	}
	clear(t.lent)
	for i, sym := range syms {
		t.lent[sym], meanings[spare[i]] = spare[i], sym
	}
	if len(meanings) == 0 {
		return
	}
	// The record names the old meanings and the new until the change is made.
	k := t.d.keyboard
	var bound []binding
	for sym, code := range t.lent {
		bound = append(bound, binding{code, sym})
	}
	k.record(func(l *loan) { l.Keycodes = append(l.Keycodes, bound...) })
	t.out.rebind(t.m, meanings)
	k.record(func(l *loan) { l.Keycodes = bound })
}

// rebindEverywhere changes the keycodes one at a time, on every keyboard.
func (d *Display) rebindEverywhere(meanings map[xproto.Keycode]xproto.Keysym) {
	for code, sym := range meanings {
		// With one keysym alone, the server would make a capital the shifted form of its small letter.
		xproto.ChangeKeyboardMapping(d.conn, 1, code, 2, []xproto.Keysym{sym, sym})
	}
}
