package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Chord is a key with its modifiers, in the one spelling that guards see, such as "ctrl+shift+s".
type Chord string

// UnmarshalText accepts any case, any order of modifiers and the usual other names.
func (c *Chord) UnmarshalText(text []byte) error {
	names := strings.Split(strings.ToLower(strings.Join(strings.Fields(string(text)), "")), "+")
	if n := len(names); n > 1 && names[n-1] == "" && names[n-2] == "" {
		names = append(names[:n-2], "+")
	}
	for i, name := range names {
		names[i] = usualKeyName(name)
	}
	key, held := names[len(names)-1], names[:len(names)-1]
	var parts []string
	for _, modifier := range []string{"ctrl", "alt", "shift", "super"} {
		if slices.Contains(held, modifier) {
			parts = append(parts, modifier)
		}
	}
	named, _ := regexp.MatchString(namedKeys, key)
	if len(parts) != len(held) || (!named && utf8.RuneCountInString(key) != 1) {
		return fmt.Errorf("%.80q is not a key chord; write one such as ctrl+shift+w or alt+f4", text)
	}
	*c = Chord(strings.Join(append(parts, key), "+"))
	return nil
}

const namedKeys = `^(enter|tab|space|escape|backspace|delete|insert|home|end|page(up|down)|left|right|up|down|menu|(caps|num|scroll)lock|printscreen|pause|f([1-9]|1\d|2[0-4]))$`

func usualKeyName(name string) string {
	switch name {
	case "control":
		return "ctrl"
	case "option":
		return "alt"
	case "cmd", "command", "win", "meta":
		return "super"
	case "del":
		return "delete"
	case "esc":
		return "escape"
	case "return":
		return "enter"
	}
	return name
}
