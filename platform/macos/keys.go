//go:build unix

package macos

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/platform"
)

// keystroke is a virtual key code with CGEventFlags.
type keystroke struct {
	code  uint16
	flags uint64
}

const (
	// A real keyboard sets these flags on such keys, and shortcuts are matched with them.
	fn    = kCGEventFlagMaskSecondaryFn
	arrow = kCGEventFlagMaskSecondaryFn | kCGEventFlagMaskNumericPad
)

// namedKeys holds the kVK_ codes of Events.h, which no layout changes.
var namedKeys = map[platform.Key]keystroke{
	platform.KeyEnter:     {0x24, 0},     // kVK_Return
	platform.KeyTab:       {0x30, 0},     // kVK_Tab
	platform.KeySpace:     {0x31, 0},     // kVK_Space
	platform.KeyBackspace: {0x33, 0},     // kVK_Delete
	platform.KeyEscape:    {0x35, 0},     // kVK_Escape
	platform.KeyCapsLock:  {0x39, 0},     // kVK_CapsLock
	platform.KeyNumLock:   {0x47, fn},    // kVK_ANSI_KeypadClear
	platform.KeyMenu:      {0x6E, 0},     // kVK_ContextualMenu
	platform.KeyInsert:    {0x72, fn},    // kVK_Help
	platform.KeyHome:      {0x73, fn},    // kVK_Home
	platform.KeyPageUp:    {0x74, fn},    // kVK_PageUp
	platform.KeyDelete:    {0x75, fn},    // kVK_ForwardDelete
	platform.KeyEnd:       {0x77, fn},    // kVK_End
	platform.KeyPageDown:  {0x79, fn},    // kVK_PageDown
	platform.KeyLeft:      {0x7B, arrow}, // kVK_LeftArrow
	platform.KeyRight:     {0x7C, arrow}, // kVK_RightArrow
	platform.KeyDown:      {0x7D, arrow}, // kVK_DownArrow
	platform.KeyUp:        {0x7E, arrow}, // kVK_UpArrow
}

// functionKeys are kVK_F1 to kVK_F20.
var functionKeys = []uint16{0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40, 0x4F, 0x50, 0x5A}

// modifierKeys are in the order of pressing.
var modifierKeys = []struct {
	modifier platform.Modifiers
	keystroke
}{
	{platform.Ctrl, keystroke{0x3B, kCGEventFlagMaskControl}},  // kVK_Control
	{platform.Alt, keystroke{0x3A, kCGEventFlagMaskAlternate}}, // kVK_Option
	{platform.Shift, keystroke{0x38, kCGEventFlagMaskShift}},   // kVK_Shift
	{platform.Super, keystroke{0x37, kCGEventFlagMaskCommand}}, // kVK_Command
}

// ansiKeys has the character of each kVK_ANSI_ code at that index.
const ansiKeys = "asdfhgzxcv\x00bqweryt123465=97-80]ou[ip\x00lj'k;\\,/nm.\x00\x00`"

func flagsOf(m platform.Modifiers) (flags uint64) {
	for _, key := range modifierKeys {
		if m&key.modifier != 0 {
			flags |= key.flags
		}
	}
	return flags
}

func modifiersOf(flags uint64) (m platform.Modifiers) {
	for _, key := range modifierKeys {
		if flags&key.flags != 0 {
			m |= key.modifier
		}
	}
	return m
}

// keymap is what each key of the present layout gives.
type keymap map[keystroke]rune

// With Command, a Russian layout gives Latin letters, and "Dvorak - QWERTY ⌘" other ones.
var (
	plainLayers   = []uint64{0, kCGEventFlagMaskShift}
	optionLayers  = []uint64{kCGEventFlagMaskAlternate, kCGEventFlagMaskAlternate | kCGEventFlagMaskShift}
	commandLayers = []uint64{kCGEventFlagMaskCommand}
)

func (d *desktop) keymap() keymap {
	return d.sys.layout(slices.Concat(plainLayers, optionLayers, commandLayers))
}

// find looks on the main block of keys alone, since the keypad's mean other things in shortcuts.
func (m keymap) find(r rune, layers []uint64) (keystroke, bool) {
	for _, flags := range layers {
		for code := range uint16(len(ansiKeys)) {
			if m[keystroke{code, flags}] == r {
				return keystroke{code, flags}, true
			}
		}
	}
	return keystroke{}, false
}

// resolve gives the key for a chord. A character that the layout lacks comes back as text.
func (d *desktop) resolve(c platform.Chord) (key keystroke, text string, err error) {
	if key, ok := namedKeys[c.Key]; ok {
		return key, "", nil
	}
	r, length := utf8.DecodeRuneInString(string(c.Key))
	if length < len(c.Key) {
		if n, err := strconv.Atoi(string(c.Key[1:])); r == 'f' && err == nil && n >= 1 && n <= len(functionKeys) {
			return keystroke{functionKeys[n-1], fn}, "", nil
		}
		return key, "", fmt.Errorf("%w: a Mac has no %s key", platform.ErrUnsupported, c.Key)
	}
	layout := d.keymap()
	if c.Modifiers&platform.Super != 0 {
		if key, ok := layout.find(r, commandLayers); ok {
			return key, "", nil
		}
	}
	if key, ok := layout.find(r, slices.Concat(plainLayers, optionLayers)); ok {
		return key, "", nil
	}
	if c.Modifiers&^platform.Shift == 0 {
		if c.Modifiers != 0 {
			r = unicode.ToUpper(r)
		}
		return key, string(r), nil
	}
	// On a layout with no Latin letters, shortcuts go by the keys' places.
	if code := strings.IndexRune(ansiKeys, r); code >= 0 && r >= 'a' && r <= 'z' {
		return keystroke{code: uint16(code)}, "", nil
	}
	return key, "", fmt.Errorf("%w: the keyboard layout has no key for %q", platform.ErrUnsupported, r)
}

// AXMenuItemModifiers, from AXAttributeConstants.h.
const (
	kAXMenuItemModifierShift     = 1 << 0
	kAXMenuItemModifierOption    = 1 << 1
	kAXMenuItemModifierControl   = 1 << 2
	kAXMenuItemModifierNoCommand = 1 << 3
	// globeModifier is not in the header. No chord can hold that key.
	globeModifier = 1 << 4
)

// glyphs holds the kMenu…Glyph codes of Menus.h.
var glyphs = map[int]platform.Key{
	0x02: platform.KeyTab, 0x04: platform.KeyEnter, 0x09: platform.KeySpace, 0x0A: platform.KeyDelete, 0x0B: platform.KeyEnter,
	0x0D: platform.KeyEnter, 0x17: platform.KeyBackspace, 0x1B: platform.KeyEscape, 0x62: platform.KeyPageUp, 0x64: platform.KeyLeft,
	0x65: platform.KeyRight, 0x66: platform.KeyHome, 0x68: platform.KeyUp, 0x69: platform.KeyEnd, 0x6A: platform.KeyDown, 0x6B: platform.KeyPageDown,
}

// shortcutOf reads a menu item's key equivalent.
func shortcutOf(item record) []platform.Chord {
	chord := platform.Chord{Key: glyphs[int(item["AXMenuItemCmdGlyph"].number)]}
	if code := item["AXMenuItemCmdVirtualKey"]; chord.Key == "" && code.kind == numberValue {
		if i := slices.Index(functionKeys, uint16(code.number)); i >= 0 {
			chord.Key = platform.Key("f" + strconv.Itoa(i+1))
		}
		for name, key := range namedKeys {
			if key.code == uint16(code.number) {
				chord.Key = name
			}
		}
	}
	if chord.Key == "" {
		chord.Key = platform.Key(strings.ToLower(item.text("AXMenuItemCmdChar")))
	}
	bits := int(item["AXMenuItemCmdModifiers"].number) ^ kAXMenuItemModifierNoCommand
	if chord.Key == "" || bits&globeModifier != 0 {
		return nil
	}
	for bit, modifier := range map[int]platform.Modifiers{
		kAXMenuItemModifierShift: platform.Shift, kAXMenuItemModifierOption: platform.Alt,
		kAXMenuItemModifierControl: platform.Ctrl, kAXMenuItemModifierNoCommand: platform.Super,
	} {
		if bits&bit != 0 {
			chord.Modifiers |= modifier
		}
	}
	return []platform.Chord{chord}
}

var shortcuts = platform.Shortcuts{
	SelectAll:     []platform.Chord{{Modifiers: platform.Super, Key: "a"}},
	SelectAllBare: []platform.Chord{{Modifiers: platform.Super, Key: "a"}},
	LineEnd:       platform.Chord{Modifiers: platform.Super, Key: platform.KeyDown},
	TextEnd:       platform.Chord{Modifiers: platform.Super, Key: platform.KeyDown},
}
