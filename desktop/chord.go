package desktop

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/refusal"
	"deskhand/spelling"
)

// Keys as people and models write them. Names are looked up in lower case, without "_", "-" or spaces.

var modifierNames = map[string]platform.Modifiers{
	"ctrl": platform.Ctrl, "control": platform.Ctrl, "ctl": platform.Ctrl, "controll": platform.Ctrl, "controlr": platform.Ctrl, "⌃": platform.Ctrl,
	"alt": platform.Alt, "option": platform.Alt, "opt": platform.Alt, "altl": platform.Alt, "altr": platform.Alt, "⌥": platform.Alt,
	"shift": platform.Shift, "shiftl": platform.Shift, "shiftr": platform.Shift, "⇧": platform.Shift,
	"super": platform.Super, "cmd": platform.Super, "command": platform.Super, "win": platform.Super, "windows": platform.Super,
	"meta": platform.Super, "superl": platform.Super, "superr": platform.Super, "⌘": platform.Super,
	// The keyboard itself handles Fn, so "fn+f5" is plain F5.
	"fn": 0,
}

var keyNames = map[string]platform.Key{
	"enter": platform.KeyEnter, "return": platform.KeyEnter, "kpenter": platform.KeyEnter, "numpadenter": platform.KeyEnter,
	"tab": platform.KeyTab, "space": platform.KeySpace, "spacebar": platform.KeySpace,
	"escape": platform.KeyEscape, "esc": platform.KeyEscape, "backspace": platform.KeyBackspace,
	"delete": platform.KeyDelete, "del": platform.KeyDelete, "forwarddelete": platform.KeyDelete,
	"insert": platform.KeyInsert, "ins": platform.KeyInsert, "home": platform.KeyHome, "end": platform.KeyEnd,
	"pageup": platform.KeyPageUp, "pgup": platform.KeyPageUp, "prior": platform.KeyPageUp,
	"pagedown": platform.KeyPageDown, "pgdn": platform.KeyPageDown, "pgdown": platform.KeyPageDown, "next": platform.KeyPageDown,
	"left": platform.KeyLeft, "arrowleft": platform.KeyLeft, "leftarrow": platform.KeyLeft,
	"right": platform.KeyRight, "arrowright": platform.KeyRight, "rightarrow": platform.KeyRight,
	"up": platform.KeyUp, "arrowup": platform.KeyUp, "uparrow": platform.KeyUp,
	"down": platform.KeyDown, "arrowdown": platform.KeyDown, "downarrow": platform.KeyDown,
	"menu": platform.KeyMenu, "contextmenu": platform.KeyMenu, "apps": platform.KeyMenu,
	"capslock": platform.KeyCapsLock, "numlock": platform.KeyNumLock, "scrolllock": platform.KeyScrollLock,
	"printscreen": platform.KeyPrintScreen, "print": platform.KeyPrintScreen, "prtsc": platform.KeyPrintScreen, "pause": platform.KeyPause,
	"plus": "+", "minus": "-", "equal": "=", "equals": "=", "comma": ",", "period": ".", "dot": ".", "slash": "/", "backslash": `\`,
	"semicolon": ";", "colon": ":", "apostrophe": "'", "quote": "'", "grave": "`", "backtick": "`", "asterisk": "*",
	"bracketleft": "[", "bracketright": "]", "underscore": "_", "question": "?", "less": "<", "greater": ">",
}

const lastFunctionKey = 24

func lookupName(word string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(word))
}

// ParseChord reads a key with its modifiers, such as "Ctrl+Shift+S", "Return" or "ctrl++".
func ParseChord(text string) (platform.Chord, error) {
	var chord platform.Chord
	rest := strings.Trim(text, " ")
	if rest == "" && text != "" {
		rest = "space"
	}
	// A separator is only looked for after a word's first character, so "+" and "-" are keys too.
	for len(rest) > 1 {
		i := strings.IndexAny(rest[1:], "+-") + 1
		modifier, ok := modifierNames[lookupName(rest[:i])]
		if !ok {
			break
		}
		chord.Modifiers |= modifier
		rest = strings.Trim(rest[i+1:], " ")
	}
	if modifier := modifierNames[lookupName(rest)]; modifier != 0 {
		chord.Modifiers |= modifier
		return chord, nil
	}
	var ok bool
	if chord.Key, ok = parseKey(rest); !ok {
		return chord, errUnknownKey(text, rest)
	}
	return chord, nil
}

func parseKey(word string) (platform.Key, bool) {
	if r, size := utf8.DecodeRuneInString(word); size > 0 && size == len(word) {
		return keyFor(r), r != utf8.RuneError && (unicode.IsGraphic(r) || r == '\n' || r == '\t')
	}
	name := lookupName(word)
	for n := 1; n <= lastFunctionKey; n++ {
		if name == fmt.Sprint("f", n) {
			return platform.Key(name), true
		}
	}
	key, ok := keyNames[name]
	return key, ok
}

// keyFor gives the key that types a character.
func keyFor(r rune) platform.Key {
	switch r {
	case '\n':
		return platform.KeyEnter
	case '\t':
		return platform.KeyTab
	case ' ':
		return platform.KeySpace
	}
	return platform.Key(unicode.ToLower(r))
}

func errUnknownKey(text, word string) error {
	if word == "" {
		return refusal.New(refusal.InvalidArgument, `%s names no key. Write it as "enter", "ctrl+s" or "ctrl++"`, quote(text, maxName))
	}
	word, _, several := strings.Cut(word, "+")
	if _, isKey := parseKey(strings.TrimSpace(word)); several && isKey {
		return refusal.New(refusal.InvalidArgument, "%s has more than one key that is not a modifier. Press one chord at a time, with the modifiers first", quote(text, maxName))
	}
	names := slices.Concat(slices.Sorted(maps.Keys(keyNames)), slices.Sorted(maps.Keys(modifierNames)), []string{"f1", "f12"})
	return refusal.New(refusal.InvalidArgument, "unknown key %s. Did you mean %q? For text, use computer_type",
		quote(word, maxName), spelling.Nearest(lookupName(word), names))
}

// ParseModifiers reads names such as "ctrl" or "ctrl+shift".
func ParseModifiers(names []string) (platform.Modifiers, error) {
	var all platform.Modifiers
	for _, name := range names {
		chord, err := ParseChord(name)
		if err != nil || chord.Key != "" {
			return 0, refusal.New(refusal.InvalidArgument, "%s is not a modifier. Use ctrl, shift, alt or super", quote(name, maxName))
		}
		all |= chord.Modifiers
	}
	return all, nil
}
