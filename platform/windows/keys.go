package windows

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

var namedKeys = map[platform.Key]uint16{
	platform.KeyEnter: win32.VK_RETURN, platform.KeyTab: win32.VK_TAB, platform.KeySpace: win32.VK_SPACE,
	platform.KeyEscape: win32.VK_ESCAPE, platform.KeyBackspace: win32.VK_BACK, platform.KeyDelete: win32.VK_DELETE,
	platform.KeyInsert: win32.VK_INSERT, platform.KeyHome: win32.VK_HOME, platform.KeyEnd: win32.VK_END,
	platform.KeyPageUp: win32.VK_PRIOR, platform.KeyPageDown: win32.VK_NEXT, platform.KeyLeft: win32.VK_LEFT,
	platform.KeyRight: win32.VK_RIGHT, platform.KeyUp: win32.VK_UP, platform.KeyDown: win32.VK_DOWN,
	platform.KeyMenu: win32.VK_APPS, platform.KeyCapsLock: win32.VK_CAPITAL, platform.KeyNumLock: win32.VK_NUMLOCK,
	platform.KeyScrollLock: win32.VK_SCROLL, platform.KeyPrintScreen: win32.VK_SNAPSHOT, platform.KeyPause: win32.VK_PAUSE,
}

// modifierKeys has the left and right key of each platform.Modifiers bit, in order.
var modifierKeys = [...][2]uint16{
	{win32.VK_LCONTROL, win32.VK_RCONTROL}, {win32.VK_LMENU, win32.VK_RMENU},
	{win32.VK_LSHIFT, win32.VK_RSHIFT}, {win32.VK_LWIN, win32.VK_RWIN},
}

const (
	// maskKey is assigned to nothing. Tapped while Alt or the Windows key is down, it stops
	// their release from opening a menu.
	maskKey = 0xE8
	// accents are dead keys in some layouts, where they would wait for a letter.
	accents = "^`~'\"´¨"
)

// keyboard is the state that events are planned for.
type keyboard struct {
	// keyFor is VkKeyScanEx in the target's layout.
	keyFor   func(char uint16) int16
	capsLock bool
	// held are the modifier keys that are down, whoever holds them.
	held []uint16
}

func keysOf(m platform.Modifiers) []uint16 {
	var keys []uint16
	for bit, pair := range modifierKeys {
		if m&(1<<bit) != 0 {
			keys = append(keys, pair[0])
		}
	}
	return keys
}

func down(keys ...uint16) []win32.KeyEvent {
	var events []win32.KeyEvent
	for _, key := range keys {
		events = append(events, win32.KeyEvent{Key: key})
	}
	return events
}

func up(keys ...uint16) []win32.KeyEvent {
	var events []win32.KeyEvent
	for _, key := range slices.Backward(keys) {
		events = append(events, win32.KeyEvent{Key: key, Up: true})
	}
	return events
}

func tap(keys ...uint16) []win32.KeyEvent { return append(down(keys...), up(keys...)...) }

// masking is the tap that keeps these keys from counting as pressed alone, if any would.
func masking(keys []uint16) []win32.KeyEvent {
	if slices.ContainsFunc(keys, func(key uint16) bool {
		return key == win32.VK_LMENU || key == win32.VK_RMENU || key == win32.VK_LWIN || key == win32.VK_RWIN
	}) {
		return tap(maskKey)
	}
	return nil
}

// letGo releases modifiers quietly.
func letGo(keys []uint16) []win32.KeyEvent { return append(masking(keys), up(keys...)...) }

// unheld wraps events so that held modifiers do not apply to them, and are down again after.
func (k keyboard) unheld(events []win32.KeyEvent) []win32.KeyEvent {
	return slices.Concat(letGo(k.held), events, down(k.held...), masking(k.held))
}

// character types r without the layout, so that no lock or dead key can alter it.
func character(r rune) []win32.KeyEvent {
	switch r {
	case '\n':
		return tap(win32.VK_RETURN)
	case '\t':
		return tap(win32.VK_TAB)
	}
	var events []win32.KeyEvent
	for _, unit := range utf16.AppendRune(nil, r) {
		events = append(events, win32.KeyEvent{Char: unit}, win32.KeyEvent{Char: unit, Up: true})
	}
	return events
}

func namedKey(key platform.Key) (uint16, bool) {
	if digits, ok := strings.CutPrefix(string(key), "f"); ok {
		if n, err := strconv.Atoi(digits); err == nil && n >= 1 && n <= 24 {
			return win32.VK_F1 + uint16(n) - 1, true
		}
	}
	code, ok := namedKeys[key]
	return code, ok
}

func (k keyboard) chord(c platform.Chord) ([]win32.KeyEvent, error) {
	if c.Key == "" {
		return tap(keysOf(c.Modifiers)...), nil
	}
	if key, ok := namedKey(c.Key); ok {
		return tap(append(keysOf(c.Modifiers), key)...), nil
	}
	runes := []rune(string(c.Key))
	if len(runes) != 1 {
		return nil, fmt.Errorf("the key %q is %w on Windows", c.Key, platform.ErrUnsupported)
	}
	r := runes[0]
	key, needs, inLayout := k.locate(r)
	switch shortcut := c.Modifiers&^platform.Shift != 0; {
	case shortcut && (r >= 'a' && r <= 'z' || r >= '0' && r <= '9'):
		// These have a virtual key in every layout, also Russian or French.
		key, needs = uint16(unicode.ToUpper(r)), 0
	case shortcut && !inLayout:
		return nil, fmt.Errorf("%s is %w: the window's keyboard layout has no %q", c, platform.ErrUnsupported, r)
	case !shortcut && (!inLayout || strings.ContainsRune(accents, r) || k.capsLock && unicode.IsLetter(r)):
		if c.Modifiers != 0 {
			r = unicode.ToUpper(r)
		}
		return character(r), nil
	}
	return tap(append(keysOf(c.Modifiers|needs), key)...), nil
}

// hold gives the keys that keep a chord down, and whether the last of them repeats.
func (k keyboard) hold(c platform.Chord) (keys []uint16, repeats bool, err error) {
	k.capsLock = false // what is held is a key, whichever letter that gives
	events, err := k.chord(c)
	for _, e := range events {
		if e.Key == 0 {
			return nil, false, fmt.Errorf("holding %s is %w: the window's keyboard layout has no plain key for it. Use repeat", c, platform.ErrUnsupported)
		}
		if !e.Up {
			keys = append(keys, e.Key)
		}
	}
	return keys, c.Key != "" && !slices.Contains(keys, win32.VK_RETURN) && !slices.Contains(keys, win32.VK_SPACE), err
}

// locate finds the key for r in the layout, and the modifiers that it needs.
func (k keyboard) locate(r rune) (key uint16, needs platform.Modifiers, ok bool) {
	if utf16.RuneLen(r) != 1 {
		return 0, 0, false
	}
	found := uint16(k.keyFor(uint16(r)))
	for bit, modifier := range []platform.Modifiers{platform.Shift, platform.Ctrl, platform.Alt} {
		if found&(0x100<<bit) != 0 {
			needs |= modifier
		}
	}
	return found & 0xFF, needs, found>>8 < 8 // higher bits are -1, or a layout's own shift keys
}

// extended reports the keys that share a scan code with another, such as the arrows with the
// number pad. Without the flag, Shift and an arrow does not select while NumLock is on.
func extended(key uint16) bool {
	switch key {
	case win32.VK_INSERT, win32.VK_DELETE, win32.VK_SNAPSHOT, win32.VK_NUMLOCK, win32.VK_APPS,
		win32.VK_LWIN, win32.VK_RWIN, win32.VK_RCONTROL, win32.VK_RMENU:
		return true
	}
	return key >= win32.VK_PRIOR && key <= win32.VK_DOWN
}

// parseShortcut reads a chord as applications announce it, such as "Ctrl+Shift+S" or "f".
// A sequence, such as the ribbon's "Alt, H", is not a chord.
func parseShortcut(text string) (c platform.Chord, ok bool) {
	rest := strings.ToLower(strings.TrimSpace(text))
	for {
		name, after, found := strings.Cut(rest, "+")
		if !found || name == "" {
			break
		}
		modifier, known := shortcutModifiers[strings.TrimSpace(name)]
		if !known {
			return c, false
		}
		c.Modifiers |= modifier
		rest = strings.TrimSpace(after)
	}
	c.Key = platform.Key(rest)
	if long, short := shortcutKeys[rest]; short {
		c.Key = long
	}
	_, named := namedKey(c.Key)
	return c, named || len([]rune(rest)) == 1
}

var (
	shortcutModifiers = map[string]platform.Modifiers{
		"ctrl": platform.Ctrl, "control": platform.Ctrl, "strg": platform.Ctrl, "alt": platform.Alt,
		"shift": platform.Shift, "umschalt": platform.Shift, "maj": platform.Shift, "win": platform.Super,
	}
	shortcutKeys = map[string]platform.Key{
		"del": platform.KeyDelete, "entf": platform.KeyDelete, "suppr": platform.KeyDelete, "ins": platform.KeyInsert,
		"esc": platform.KeyEscape, "return": platform.KeyEnter, "pgup": platform.KeyPageUp, "pgdn": platform.KeyPageDown,
	}
)

func shortcuts(texts ...string) []platform.Chord {
	var chords []platform.Chord
	for _, text := range texts {
		if c, ok := parseShortcut(text); ok {
			chords = append(chords, c)
		}
	}
	return chords
}

// normalized gives the coordinate, in SendInput's 65,536 steps across all monitors, of the
// middle of the pixel at offset.
func normalized(offset, extent int) int32 { return int32((offset<<16 + 1<<15) / extent) }
