//go:build linux

package x11

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
)

const (
	symTab      xproto.Keysym = 0xff09
	symReturn   xproto.Keysym = 0xff0d
	symNumLock  xproto.Keysym = 0xff7f
	symF1       xproto.Keysym = 0xffbe
	symShift    xproto.Keysym = 0xffe1
	symControl  xproto.Keysym = 0xffe3
	symCapsLock xproto.Keysym = 0xffe5
	symAlt      xproto.Keysym = 0xffe9
	symSuper    xproto.Keysym = 0xffeb
	symAltGr    xproto.Keysym = 0xfe03
	// symUnicode plus a code point is the keysym of any character.
	symUnicode xproto.Keysym = 0x1000000
)

var namedKeys = map[platform.Key]xproto.Keysym{
	platform.KeyEnter: symReturn, platform.KeyTab: symTab, platform.KeySpace: ' ', platform.KeyEscape: 0xff1b,
	platform.KeyBackspace: 0xff08, platform.KeyDelete: 0xffff, platform.KeyInsert: 0xff63,
	platform.KeyHome: 0xff50, platform.KeyEnd: 0xff57, platform.KeyPageUp: 0xff55, platform.KeyPageDown: 0xff56,
	platform.KeyLeft: 0xff51, platform.KeyUp: 0xff52, platform.KeyRight: 0xff53, platform.KeyDown: 0xff54,
	platform.KeyMenu: 0xff67, platform.KeyCapsLock: symCapsLock, platform.KeyNumLock: symNumLock,
	platform.KeyScrollLock: 0xff14, platform.KeyPrintScreen: 0xff61, platform.KeyPause: 0xff13,
}

func keySymbol(k platform.Key) (xproto.Keysym, error) {
	if sym, ok := namedKeys[k]; ok {
		return sym, nil
	}
	if r, size := utf8.DecodeRuneInString(string(k)); size == len(k) {
		return runeSymbol(r)
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(string(k), "f")); err == nil && k[0] == 'f' && n >= 1 && n <= 24 {
		return symF1 + xproto.Keysym(n-1), nil
	}
	return 0, fmt.Errorf("there is no key %q", k)
}

func runeSymbol(r rune) (xproto.Keysym, error) {
	switch {
	case r == '\n' || r == '\r':
		return symReturn, nil
	case r == '\t':
		return symTab, nil
	case unicode.IsControl(r):
		return 0, fmt.Errorf("the control character %U cannot be typed; press it as a key", r)
	case r <= unicode.MaxLatin1:
		return xproto.Keysym(r), nil
	}
	return symUnicode + xproto.Keysym(r), nil
}

func textSymbols(text string) (syms []xproto.Keysym, err error) {
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		sym, err := runeSymbol(r)
		if err != nil {
			return nil, err
		}
		syms = append(syms, sym)
	}
	return syms, nil
}

// keystroke is one way to produce a keysym: a key, with modifiers, in a layout group.
type keystroke struct {
	code        xproto.Keycode
	mods, group byte
}

// keymap is the keyboard's layout at one moment. It is read for every call, since the user or
// the desktop may switch it at any time.
type keymap struct {
	keys  []key
	locks locks
	// modifierKeys gives the key to hold for each modifier bit.
	modifierKeys map[byte]xproto.Keycode
	// chordMods gives the bits for Ctrl, Alt, Shift and Super, in platform's order.
	chordMods      [4]byte
	altGr, numLock byte
}

func newKeymap(keys []key, l locks) *keymap {
	m := &keymap{keys: keys, locks: l, modifierKeys: map[byte]xproto.Keycode{}}
	modifier := func(sym xproto.Keysym) byte {
		for _, k := range keys {
			if k.mods != 0 && k.symbol(l.group, 0) == sym {
				bit := k.mods & -k.mods
				m.modifierKeys[bit] = k.code
				return bit
			}
		}
		return 0
	}
	m.altGr, m.numLock = modifier(symAltGr), modifier(symNumLock)
	m.chordMods = [4]byte{modifier(symControl), modifier(symAlt), modifier(symShift), modifier(symSuper)}
	return m
}

// mask gives the modifier bits for a chord's modifiers.
func (m *keymap) mask(modifiers platform.Modifiers) (mask byte, err error) {
	for i, bit := range m.chordMods {
		if one := platform.Modifiers(1 << i); modifiers&one != 0 {
			if bit == 0 {
				return 0, fmt.Errorf("%w: the keyboard layout has no %s key", platform.ErrUnsupported, platform.Chord{Modifiers: one})
			}
			mask |= bit
		}
	}
	return mask, nil
}

// plain is the locks to type under: NumLock stays, since it changes no key that is used.
func (m *keymap) plain() locks { return locks{mods: m.locks.mods & m.numLock, group: m.locks.group} }

// find gives the keystroke that a person would use for sym in a group. Dead keys have keysyms of
// their own, so they are never chosen.
func (m *keymap) find(sym xproto.Keysym, group byte) (best keystroke, found bool) {
	const shift, spaceBar = xproto.ModMaskShift, 65
	lowest := 0
	for _, k := range m.keys {
		for _, mods := range [...]byte{0, shift, m.altGr, shift | m.altGr} {
			if k.symbol(group, mods|m.plain().mods) != sym {
				continue
			}
			// Applications that go by keycode know the main block, which ends at the space bar.
			cost := bits.OnesCount8(mods)
			if k.code > spaceBar && sym <= unicode.MaxLatin1 {
				cost += 3
			}
			if !found || cost < lowest {
				best, lowest, found = keystroke{k.code, mods, group}, cost, true
			}
		}
	}
	return best, found
}

// findInAnyGroup is for shortcuts, which applications know by their Latin keys.
func (m *keymap) findInAnyGroup(sym xproto.Keysym) (keystroke, bool) {
	for _, group := range [...]byte{m.locks.group, 0, 1, 2, 3} {
		if s, ok := m.find(sym, group); ok {
			return s, true
		}
	}
	return keystroke{}, false
}

// spare lists the keycodes that mean nothing, which can be lent to any character.
func (m *keymap) spare() (codes []xproto.Keycode) {
	for _, k := range m.keys {
		if k.mods == 0 && !slices.ContainsFunc(k.syms, func(s xproto.Keysym) bool { return s != 0 }) {
			codes = append(codes, k.code)
		}
	}
	return codes
}

// keysFor gives the keys to hold for modifier bits.
func (m *keymap) keysFor(mods byte) (codes []xproto.Keycode) {
	for bit := byte(1); bit != 0; bit <<= 1 {
		if code := m.modifierKeys[bit]; mods&bit != 0 && code != 0 {
			codes = append(codes, code)
		}
	}
	return codes
}

// isModifier also knows the keys, such as a right Alt that is AltGr, that the modifier map leaves out.
func (k key) isModifier() bool {
	const firstShifter, lastShifter, lastModifier, modeSwitch = 0xfe01, 0xfe13, 0xffee, 0xff7e
	return k.mods != 0 || slices.ContainsFunc(k.syms, func(s xproto.Keysym) bool {
		return s >= firstShifter && s <= lastShifter || s >= symShift && s <= lastModifier || s == modeSwitch
	})
}
