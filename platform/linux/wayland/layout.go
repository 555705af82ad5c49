//go:build linux

package wayland

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/platform/linux/wayland/wire"
)

// keysym is what a key means. That of a printable character is written here as the character.
type keysym rune

// The keysyms of other keys lie past Unicode, in the order of namedKeys.
const firstNamed keysym = unicode.MaxRune + 1

// namedKey is a key that is no character, with its name and number in XKB and its usual evdev code.
type namedKey struct {
	key         platform.Key
	name        string
	value, code int32
}

const (
	leftShift, leftCtrl, leftAlt, leftSuper, rightAlt = 42, 29, 56, 125, 100

	altGr platform.Key = "altgr"
)

var namedKeys = append([]namedKey{
	{"ctrl", "Control_L", 0xffe3, leftCtrl}, {"alt", "Alt_L", 0xffe9, leftAlt}, {"shift", "Shift_L", 0xffe1, leftShift},
	{"super", "Super_L", 0xffeb, leftSuper}, {altGr, "ISO_Level3_Shift", 0xfe03, rightAlt},
	{platform.KeyEnter, "Return", 0xff0d, 28}, {platform.KeyTab, "Tab", 0xff09, 15}, {platform.KeyEscape, "Escape", 0xff1b, 1},
	{platform.KeyBackspace, "BackSpace", 0xff08, 14}, {platform.KeyDelete, "Delete", 0xffff, 111}, {platform.KeyInsert, "Insert", 0xff63, 110},
	{platform.KeyHome, "Home", 0xff50, 102}, {platform.KeyEnd, "End", 0xff57, 107},
	{platform.KeyPageUp, "Prior", 0xff55, 104}, {platform.KeyPageDown, "Next", 0xff56, 109},
	{platform.KeyLeft, "Left", 0xff51, 105}, {platform.KeyUp, "Up", 0xff52, 103},
	{platform.KeyRight, "Right", 0xff53, 106}, {platform.KeyDown, "Down", 0xff54, 108},
	{platform.KeyMenu, "Menu", 0xff67, 127}, {platform.KeyCapsLock, "Caps_Lock", 0xffe5, 58}, {platform.KeyNumLock, "Num_Lock", 0xff7f, 69},
	{platform.KeyScrollLock, "Scroll_Lock", 0xff14, 70}, {platform.KeyPrintScreen, "Print", 0xff61, 99}, {platform.KeyPause, "Pause", 0xff13, 119},
}, functionKeys()...)

func functionKeys() (keys []namedKey) {
	for i, code := range []int32{59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 87, 88, 183, 184, 185, 186, 187, 188, 189, 190, 191, 192, 193, 194} {
		keys = append(keys, namedKey{platform.Key(fmt.Sprint("f", i+1)), fmt.Sprint("F", i+1), 0xffbe + int32(i), code})
	}
	return keys
}

// punctuation names, in order, the characters of ASCII that are neither letters nor digits.
const punctuation = "space exclam quotedbl numbersign dollar percent ampersand apostrophe parenleft parenright asterisk plus comma minus " +
	"period slash colon semicolon less equal greater question at bracketleft backslash bracketright asciicircum underscore grave " +
	"braceleft bar braceright asciitilde"

// parseKeysym reads a keysym's name or number. It knows ASCII, namedKeys, and characters that are
// given by number. The rest give 0, and are not typed as keys.
func parseKeysym(name string) keysym {
	const marks, unicodeBase = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", 0x1000000
	if i := slices.Index(strings.Fields(punctuation), name); i >= 0 {
		return keysym(marks[i])
	}
	if len(name) == 1 {
		return keysym(name[0])
	}
	value, _ := strconv.ParseInt(name, 0, 32) // a name gives 0
	if point, err := strconv.ParseInt(strings.TrimPrefix(name, "U"), 16, 32); err == nil && name[0] == 'U' {
		value = unicodeBase + point
	}
	switch i := slices.IndexFunc(namedKeys, func(k namedKey) bool { return k.name == name || int64(k.value) == value }); {
	case i >= 0:
		return firstNamed + keysym(i)
	case value <= unicode.MaxLatin1:
		return keysym(value)
	case value > unicodeBase && value <= unicodeBase+unicode.MaxRune:
		return keysym(value - unicodeBase)
	}
	return 0
}

// keymap holds, for each evdev code, the keysyms of each group and level.
type keymap map[int32][][]keysym

var (
	keycodeLine = regexp.MustCompile(`<([^>]+)>\s*=\s*(\d+)\s*;`)
	keyBlock    = regexp.MustCompile(`\bkey\s*<([^>]+)>\s*\{((?:[^{}]|\{[^{}]*\})*)\}`)
	// symbolList matches "[ a, A ]", alone or after "symbols[Group1]=".
	symbolList = regexp.MustCompile(`(?:^|,|symbols\[\w+\]\s*=)\s*\[([^\]]*)\]`)
)

// parseKeymap reads a keymap as libxkbcommon writes it.
func parseKeymap(text string) keymap {
	const evdevOffset = 8
	codes := map[string]int32{}
	for _, match := range keycodeLine.FindAllStringSubmatch(text, -1) {
		code, _ := strconv.ParseInt(match[2], 10, 32) // the pattern allows only digits
		codes[match[1]] = int32(code) - evdevOffset
	}
	keys := keymap{}
	for _, block := range keyBlock.FindAllStringSubmatch(text, -1) {
		for _, list := range symbolList.FindAllStringSubmatch(block[2], -1) {
			var levels []keysym
			for name := range strings.SplitSeq(list[1], ",") {
				levels = append(levels, parseKeysym(strings.TrimSpace(name)))
			}
			if code := codes[block[1]]; code > 0 {
				keys[code] = append(keys[code], levels)
			}
		}
	}
	return keys
}

// usKeys are the rows of a US keyboard, by the evdev code of each row's first key, without and with Shift.
var usKeys = map[int32][2]string{
	2: {"1234567890-=", "!@#$%^&*()_+"}, 16: {"qwertyuiop[]", "QWERTYUIOP{}"},
	30: {"asdfghjkl;'`", "ASDFGHJKL:\"~"}, 43: {"\\zxcvbnm,./", "|ZXCVBNM<>?"},
}

// layout is a keymap in one state.
type layout struct {
	keymap   keymap
	group    int
	capsLock bool
	// composing: an input method may take characters for its own, so none is typed as a key.
	composing bool
}

// find gives the key and level that mean sym in a group, with the fewest modifiers.
func (l layout) find(sym keysym, group int) (code int32, level int, found bool) {
	// Past the main block, characters are a keypad's, whose levels depend on Num Lock.
	const lastMain, space, iso, maxLevels = 53, 57, 86, 4
	for c, groups := range l.keymap {
		at := slices.Index(groups[group%len(groups)], sym)
		usable := at == 0 && sym >= firstNamed || at >= 0 && at < maxLevels && sym < firstNamed && (c <= lastMain || c == space || c == iso)
		if usable && (!found || at < level || at == level && c < code) {
			code, level, found = c, at, true
		}
	}
	return code, level, found
}

// named gives the press of a named key, wherever the user's options have put it.
func (l layout) named(key platform.Key) (press event, found bool) {
	i := slices.IndexFunc(namedKeys, func(k namedKey) bool { return k.key == key })
	if i < 0 {
		return press, false
	}
	code, _, found := l.find(firstNamed+keysym(i), l.group)
	if !found {
		code = namedKeys[i].code
	}
	return event{keyEvent, code, 1}, found || key != altGr
}

func (l layout) modifiers(m platform.Modifiers) (presses []event) {
	for i, k := range namedKeys[:4] {
		if m&(1<<i) != 0 {
			press, _ := l.named(k.key) // each has a usual place
			presses = append(presses, press)
		}
	}
	return presses
}

// stroke gives the presses that make sym in the current group, with more modifiers.
func (l layout) stroke(sym keysym, m platform.Modifiers) ([]event, bool) {
	code, level, found := l.find(sym, l.group)
	if level%2 == 1 {
		m |= platform.Shift
	}
	presses := l.modifiers(m)
	if level >= 2 {
		press, has := l.named(altGr)
		presses, found = append(presses, press), found && has
	}
	return append(presses, event{keyEvent, code, 1}), found
}

// character gives the presses that type r.
func (l layout) character(r rune) ([]event, bool) {
	if key, ok := map[rune]platform.Key{'\n': platform.KeyEnter, '\t': platform.KeyTab}[r]; ok {
		return l.chord(platform.Chord{Key: key})
	}
	if l.composing {
		return nil, false
	}
	if l.capsLock {
		// The lock swaps the cases of a letter's key. What it does to other keys differs between layouts.
		code, level, _ := l.find(keysym(r), l.group)
		groups := l.keymap[code]
		plain := len(groups) > 0 && level < 2 && groups[l.group%len(groups)][0] != 0 && r <= unicode.MaxASCII
		if !plain {
			return nil, false
		}
		if unicode.IsLetter(r) {
			r ^= 'a' ^ 'A'
		}
	}
	return l.stroke(keysym(r), 0)
}

// untypable gives the length of the start of text that goes in one piece without keys: up to the
// last character that has none, and no further than a Tab or Enter.
func (l layout) untypable(text string) (length int) {
	for i, r := range text {
		if strings.ContainsRune("\r\n\t", r) {
			break
		}
		if _, found := l.character(r); !found {
			_, size := utf8.DecodeRuneInString(text[i:])
			length = i + size
		}
	}
	return length
}

// chord gives the presses of a chord.
func (l layout) chord(c platform.Chord) ([]event, bool) {
	if c.Key == platform.KeySpace {
		c.Key = " "
	}
	r, size := utf8.DecodeRuneInString(string(c.Key))
	switch press, found := l.named(c.Key); {
	case c.Key == "":
		return l.modifiers(c.Modifiers), true
	case found || size != len(c.Key):
		return append(l.modifiers(c.Modifiers), press), found
	}
	if l.capsLock && c.Modifiers&^platform.Shift == 0 && unicode.IsLetter(r) {
		c.Modifiers ^= platform.Shift
	}
	if presses, found := l.stroke(keysym(r), c.Modifiers); found || c.Modifiers&(platform.Ctrl|platform.Alt|platform.Super) == 0 {
		return presses, found
	}
	// On a layout such as Russian, a shortcut goes by the key that has its letter in a Latin one.
	const maxGroups = 4
	for group := range maxGroups {
		if code, level, found := l.find(keysym(r), group); found && level == 0 {
			return append(l.modifiers(c.Modifiers), event{keyEvent, code, 1}), true
		}
	}
	for first, row := range usKeys {
		if i := strings.IndexRune(row[0], r); i >= 0 {
			return append(l.modifiers(c.Modifiers), event{keyEvent, first + int32(i), 1}), true
		}
	}
	return nil, false
}

// seatKeymap follows the keymap that the compositor gives its clients.
type seatKeymap struct {
	conn    *wire.Conn
	current atomic.Pointer[keymap]
}

func followKeymap(conn *wire.Conn) *seatKeymap {
	const capabilities, hasKeyboard, getKeyboard, keymapEvent = 0, 2, 1, 0
	k := &seatKeymap{conn: conn}
	var seat wire.Object
	asked := false
	onKeyboard := func(e *wire.Event) {
		if e.Opcode != keymapEvent {
			return
		}
		_, file, size := e.Uint(), e.File(), e.Uint()
		defer file.Close()
		if text, err := io.ReadAll(io.NewSectionReader(file, 0, int64(size))); err == nil {
			k.current.Store(new(parseKeymap(string(text))))
		}
	}
	bound := make(chan struct{})
	seat = conn.BindFirst("wl_seat", 1, func(e *wire.Event) {
		if <-bound; e.Opcode == capabilities && e.Uint()&hasKeyboard != 0 && !asked {
			asked = true
			conn.Create(seat, getKeyboard, onKeyboard, wire.New)
		}
	})
	close(bound)
	return k
}

// layout gives the keymap in the state that s tells of.
func (k *seatKeymap) layout(ctx context.Context, s scene) (layout, error) {
	// The seat's answer leads to a request for its keyboard, so the first time takes two rounds.
	for range 2 {
		if err := k.conn.Sync(ctx); err != nil {
			return layout{}, err
		}
		if keys := k.current.Load(); keys != nil {
			return layout{keymap: *keys, group: s.Group, capsLock: s.CapsLock, composing: s.Composing}, nil
		}
	}
	return layout{}, fmt.Errorf("keys are %w: the desktop has no keyboard", platform.ErrUnsupported)
}
