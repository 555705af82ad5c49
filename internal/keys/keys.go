// Package keys reads keys and chords as people and models write them.
package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/internal/spelling"
)

// Keys as people and models write them. Names are looked up in lower case, without "_", "-" or spaces.

var modifierNames = map[string]string{
	"ctrl": "ctrl", "control": "ctrl", "ctl": "ctrl", "controll": "ctrl", "controlr": "ctrl", "⌃": "ctrl", //nolint:misspell // X11's Control_L
	"alt": "alt", "option": "alt", "opt": "alt", "altl": "alt", "altr": "alt", "⌥": "alt",
	"shift": "shift", "shiftl": "shift", "shiftr": "shift", "⇧": "shift",
	"super": "super", "cmd": "super", "command": "super", "win": "super", "windows": "super",
	"meta": "super", "superl": "super", "superr": "super", "⌘": "super",
	// The keyboard itself handles Fn, so "fn+f5" is plain F5.
	"fn": "",
}

var keyNames = map[string]string{
	"enter": "enter", "return": "enter", "kpenter": "enter", "numpadenter": "enter",
	"tab": "tab", "space": "space", "spacebar": "space",
	"escape": "escape", "esc": "escape", "backspace": "backspace",
	"delete": "delete", "del": "delete", "forwarddelete": "delete",
	"insert": "insert", "ins": "insert", "home": "home", "end": "end",
	"pageup": "pageup", "pgup": "pageup", "prior": "pageup",
	"pagedown": "pagedown", "pgdn": "pagedown", "pgdown": "pagedown", "next": "pagedown",
	"left": "left", "arrowleft": "left", "leftarrow": "left",
	"right": "right", "arrowright": "right", "rightarrow": "right",
	"up": "up", "arrowup": "up", "uparrow": "up",
	"down": "down", "arrowdown": "down", "downarrow": "down",
	"menu": "menu", "contextmenu": "menu", "apps": "menu",
	"capslock": "capslock", "numlock": "numlock", "scrolllock": "scrolllock",
	"printscreen": "printscreen", "print": "printscreen", "prtsc": "printscreen", "pause": "pause",
	"plus": "+", "minus": "-", "equal": "=", "equals": "=", "comma": ",", "period": ".", "dot": ".", "slash": "/", "backslash": `\`,
	"semicolon": ";", "colon": ":", "apostrophe": "'", "quote": "'", "grave": "`", "backtick": "`", "asterisk": "*",
	"bracketleft": "[", "bracketright": "]", "underscore": "_", "question": "?", "less": "<", "greater": ">",
}

const lastFunctionKey = 24

func lookupName(word string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(word))
}

// Parse reads a key with its modifiers, such as "Ctrl+Shift+S", "Return" or "ctrl++", and
// gives the one spelling of each, the modifiers in a fixed order. key is empty for modifiers alone.
func Parse(text string) (modifiers []string, key string, err error) {
	rest := strings.Trim(text, " ")
	if rest == "" && text != "" {
		rest = "space"
	}
	var held []string
	// A separator is only looked for after a word's first character, so "+" and "-" are keys too.
	for len(rest) > 1 {
		i := strings.IndexAny(rest[1:], "+-") + 1
		modifier, ok := modifierNames[lookupName(rest[:i])]
		if !ok {
			break
		}
		held, rest = append(held, modifier), strings.Trim(rest[i+1:], " ")
	}
	if modifier := modifierNames[lookupName(rest)]; modifier != "" {
		held = append(held, modifier)
	} else if key = keyNamed(rest); key == "" {
		return nil, "", unknownKey(text, rest)
	}
	return slices.DeleteFunc([]string{"ctrl", "alt", "shift", "super"}, func(m string) bool { return !slices.Contains(held, m) }), key, nil
}

func keyNamed(word string) string {
	if r, size := utf8.DecodeRuneInString(word); size == len(word) && r != utf8.RuneError && (unicode.IsGraphic(r) || r == '\n' || r == '\t') {
		return For(r)
	}
	name := lookupName(word)
	for n := 1; n <= lastFunctionKey; n++ {
		if name == fmt.Sprint("f", n) {
			return name
		}
	}
	return keyNames[name]
}

// For names the key that types a character.
func For(r rune) string {
	switch r {
	case '\n':
		return "enter"
	case '\t':
		return "tab"
	case ' ':
		return "space"
	}
	return string(unicode.ToLower(r))
}

func unknownKey(text, word string) error {
	if word == "" {
		return fmt.Errorf(`%.80q names no key. Write it as "enter", "ctrl+s" or "ctrl++"`, text)
	}
	word, _, several := strings.Cut(word, "+")
	if several && keyNamed(strings.TrimSpace(word)) != "" {
		return fmt.Errorf("%.80q has more than one key that is not a modifier. Write one chord, with the modifiers first", text)
	}
	names := slices.Concat(slices.Sorted(maps.Keys(keyNames)), slices.Sorted(maps.Keys(modifierNames)), []string{"f1", "f12"})
	return fmt.Errorf("unknown key %.80q; the nearest is %q", word, spelling.Nearest(lookupName(word), names))
}
