//go:build linux

package atspi

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
)

// parseKeys reads a key binding. ATK's is "mnemonic;path from the menu bar;accelerator",
// such as "s;<Alt>f:s;<Primary>s"; Qt's is a list such as "Ctrl+S". A bare mnemonic works
// only in an open menu.
func parseKeys(binding string, inOpenMenu bool) (chords []platform.Chord) {
	parts := strings.Split(binding, ";")
	for i, part := range parts {
		chord, ok := parseChord(part)
		isPath := len(parts) == 3 && i == 1
		isBare := i == 0 && chord.Modifiers == 0 && utf8.RuneCountInString(string(chord.Key)) == 1
		if ok && !isPath && (inOpenMenu || !isBare) && !slices.Contains(chords, chord) {
			chords = append(chords, chord)
		}
	}
	return chords
}

func parseChord(s string) (chord platform.Chord, ok bool) {
	s = strings.ToLower(strings.TrimSpace(s))
	for {
		name, rest, found := strings.Cut(s, "+")
		if strings.HasPrefix(s, "<") {
			name, rest, found = strings.Cut(s[1:], ">")
		}
		modifier := modifierNamed(name)
		if !found || modifier == 0 {
			break
		}
		chord.Modifiers |= modifier
		s = rest
	}
	chord.Key = keyNamed(strings.TrimPrefix(s, "kp_"))
	return chord, chord.Key != ""
}

func modifierNamed(name string) platform.Modifiers {
	switch name {
	case "primary", "control", "ctrl":
		return platform.Ctrl
	case "alt", "mod1":
		return platform.Alt
	case "shift":
		return platform.Shift
	case "super", "meta", "mod4":
		return platform.Super
	}
	return 0
}

// keyNames pairs the names that GTK and Qt use with ours.
const keyNames = " return=enter enter=enter tab=tab space=space escape=escape esc=escape backspace=backspace" +
	" delete=delete del=delete insert=insert ins=insert home=home end=end page_up=pageup pgup=pageup prior=pageup" +
	" page_down=pagedown pgdown=pagedown next=pagedown left=left right=right up=up down=down menu=menu" +
	" print=printscreen pause=pause plus=+ add=+ minus=- subtract=- equal== comma=, period=. slash=/ divide=/" +
	" backslash=\\ semicolon=; colon=: apostrophe=' quotedbl=\" grave=` asterisk=* multiply=* question=?" +
	" bracketleft=[ bracketright=] braceleft={ braceright=} less=< greater=> underscore=_ numbersign=# "

func keyNamed(name string) platform.Key {
	if utf8.RuneCountInString(name) == 1 {
		return platform.Key(name)
	}
	if number, ok := strings.CutPrefix(name, "f"); ok {
		if _, err := strconv.ParseUint(number, 10, 5); err == nil {
			return platform.Key(name)
		}
	}
	_, rest, _ := strings.Cut(keyNames, " "+name+"=")
	key, _, _ := strings.Cut(rest, " ")
	return platform.Key(key)
}
