//go:build linux

package x11

import (
	"errors"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// The few requests of the XKEYBOARD extension that are needed; xgb has none.
const (
	xkbUseExtension   = 0
	xkbGetState       = 4
	xkbLatchLockState = 5
	xkbGetMap         = 8
	xkbSetMap         = 9

	xkbCoreKeyboard = 0x100
	// xtestKeyboard is the fourth device that every server makes, and they are numbered from 2.
	xtestKeyboard = 5

	// Parts of a keymap.
	xkbTypes, xkbSymbols, xkbModifierMap = 1, 2, 4
)

func (d *Display) useXKB() {
	const version = 1
	d.request("XKEYBOARD", xkbUseExtension, true, words[uint32](version))
}

// locks is the part of the keyboard's state that lasts without a key being held.
type locks struct{ mods, group byte }

func (d *Display) readLocks() (locks, error) {
	reply, err := d.request("XKEYBOARD", xkbGetState, true, words[uint32](xkbCoreKeyboard)).Reply()
	if err != nil {
		return locks{}, err
	}
	return locks{mods: reply[11], group: reply[13]}, nil
}

// setLocks also clears latches, which sticky keys leave for the next key.
func (d *Display) setLocks(l locks) {
	const all, yes = 0xff, 1
	body := make([]byte, 12)
	xgb.Put16(body, xkbCoreKeyboard)
	body[2], body[3], body[4], body[5] = all, l.mods, yes, l.group
	body[6], body[9] = all, yes
	d.request("XKEYBOARD", xkbLatchLockState, false, body)
}

// keyType says which modifiers select which of a key's levels.
type keyType struct {
	mask   byte
	levels map[byte]int
}

// key is what one keycode means.
type key struct {
	code xproto.Keycode
	// types has one for each of the key's groups, and syms has width for each.
	types []keyType
	width int
	syms  []xproto.Keysym
	// mods are the modifiers that it sets.
	mods byte
	// head is the server's own record of its types and width.
	head []byte
}

func (d *Display) readKeys() ([]key, error) {
	body := make([]byte, 24)
	xgb.Put16(body, xkbCoreKeyboard)
	xgb.Put16(body[2:], xkbTypes|xkbSymbols|xkbModifierMap)
	reply, err := d.request("XKEYBOARD", xkbGetMap, true, body).Reply()
	if err != nil {
		return nil, err
	}
	return parseKeys(reply)
}

func parseKeys(reply []byte) ([]key, error) {
	short := false
	take := func(n int) []byte {
		if n > len(reply) {
			short = true
			return make([]byte, n)
		}
		b := reply[:n]
		reply = reply[n:]
		return b
	}
	header := take(40)
	typeCount, firstKey, keyCount, modifierCount := header[15], header[17], header[20], header[33]

	var types [256]keyType
	for i := range typeCount {
		h := take(8)
		types[i] = keyType{mask: h[0], levels: map[byte]int{}}
		entries, hasPreserve := int(h[5]), h[6] != 0
		for range entries {
			e := take(8)
			if _, seen := types[i].levels[e[1]]; e[0] != 0 && !seen {
				types[i].levels[e[1]] = int(e[2])
			}
		}
		if hasPreserve {
			take(4 * entries)
		}
	}
	keys := make([]key, keyCount)
	for i := range keys {
		h := take(8)
		keys[i] = key{code: xproto.Keycode(int(firstKey) + i), head: h, width: int(h[5]), syms: values[xproto.Keysym](take(4 * int(xgb.Get16(h[6:]))))}
		for _, t := range h[:min(h[4]&0xf, 4)] {
			keys[i].types = append(keys[i].types, types[t])
		}
	}
	for range modifierCount {
		e := take(2)
		if i := int(e[0] - firstKey); i < len(keys) {
			keys[i].mods = e[1]
		}
	}
	if short {
		return nil, errors.New("the X server sent a keyboard map that is cut short")
	}
	return keys, nil
}

// symbol gives what the key produces in a group with the modifiers down.
func (k key) symbol(group, mods byte) xproto.Keysym {
	if len(k.types) == 0 {
		return 0
	}
	g := int(group) % len(k.types)
	level := k.types[g].levels[mods&k.types[g].mask]
	if i := g*k.width + level; level < k.width && i < len(k.syms) {
		return k.syms[i]
	}
	return 0
}

// withSymbol gives the key with one meaning, whatever the modifiers and the group.
func (k key) withSymbol(sym xproto.Keysym) key {
	const oneLevel = 0 // the first type of every keymap
	return key{code: k.code, head: []byte{oneLevel, 0, 0, 0, 1, 1, 1, 0}, syms: []xproto.Keysym{sym}}
}

// writeKeys sets the meanings of a run of keycodes, on one device.
func (d *Display) writeKeys(device uint16, keys []key) error {
	body, total := make([]byte, 32), 0
	for _, k := range keys {
		body = append(append(body, k.head...), words(k.syms...)...)
		total += len(k.syms)
	}
	xgb.Put16(body, device)
	xgb.Put16(body[2:], xkbSymbols)
	body[6], body[7] = byte(d.setup.MinKeycode), byte(d.setup.MaxKeycode)
	body[10], body[11] = byte(keys[0].code), byte(len(keys))
	xgb.Put16(body[12:], uint16(total))
	return d.request("XKEYBOARD", xkbSetMap, false, body).Check()
}
