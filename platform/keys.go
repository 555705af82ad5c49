package platform

import (
	"strings"
	"unicode/utf8"
)

// MouseButton is a button of the mouse.
type MouseButton int

// The mouse buttons.
const (
	LeftButton MouseButton = iota
	MiddleButton
	RightButton
)

// Modifiers is a set of modifier keys.
type Modifiers uint8

// The modifier keys.
const (
	Ctrl Modifiers = 1 << iota
	Alt
	Shift
	// Super is the Windows or Command key.
	Super
)

// Key is one of the named keys below, "f1" to "f24", or one character. A letter is in
// lower case. For any other character the back end adds whatever the layout needs.
type Key string

// The named keys.
const (
	KeyEnter       Key = "enter"
	KeyTab         Key = "tab"
	KeySpace       Key = "space"
	KeyEscape      Key = "escape"
	KeyBackspace   Key = "backspace"
	KeyDelete      Key = "delete"
	KeyInsert      Key = "insert"
	KeyHome        Key = "home"
	KeyEnd         Key = "end"
	KeyPageUp      Key = "pageup"
	KeyPageDown    Key = "pagedown"
	KeyLeft        Key = "left"
	KeyRight       Key = "right"
	KeyUp          Key = "up"
	KeyDown        Key = "down"
	KeyMenu        Key = "menu"
	KeyCapsLock    Key = "capslock"
	KeyNumLock     Key = "numlock"
	KeyScrollLock  Key = "scrolllock"
	KeyPrintScreen Key = "printscreen"
	KeyPause       Key = "pause"
)

// Chord is a key pressed with modifiers. With no Key, the modifiers alone are tapped.
type Chord struct {
	Modifiers Modifiers
	Key       Key
}

// String gives the one spelling that guards and logs use, such as "ctrl+shift+s".
func (c Chord) String() string {
	var parts []string
	for i, name := range []string{"ctrl", "alt", "shift", "super"} {
		if c.Modifiers&(1<<i) != 0 {
			parts = append(parts, name)
		}
	}
	if c.Key != "" {
		parts = append(parts, string(c.Key))
	}
	return strings.Join(parts, "+")
}

// Shortcuts are the keys that edit text on a system.
type Shortcuts struct {
	// SelectAll selects a field's content. SelectAllBare does so in a window that has no tree.
	SelectAll, SelectAllBare []Chord
	// LineEnd puts the caret at the end of a field of one line, and TextEnd of one with many.
	LineEnd, TextEnd Chord
}

// PCShortcuts are those of Windows and Linux.
var PCShortcuts = Shortcuts{
	SelectAll: []Chord{{Ctrl, "a"}},
	// In Tk and its kin, Ctrl+A goes to the start of the line.
	SelectAllBare: []Chord{{Ctrl, "a"}, {Shift, KeyEnd}},
	LineEnd:       Chord{Key: KeyEnd},
	TextEnd:       Chord{Ctrl, KeyEnd},
}

// NextKey gives the character that the first key of text types, and how many bytes it stands
// for. Every kind of line end is one '\n'.
func NextKey(text string) (r rune, size int) {
	if strings.HasPrefix(text, "\r\n") {
		return '\n', 2
	}
	if r, size = utf8.DecodeRuneInString(text); r == '\r' {
		r = '\n'
	}
	return r, size
}
