package step

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/internal/keys"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

var modifierKeys = map[string]platform.Modifiers{"ctrl": platform.Ctrl, "alt": platform.Alt, "shift": platform.Shift, "super": platform.Super}

// ParseChord reads a key with its modifiers, as people and models write them.
func ParseChord(text string) (platform.Chord, error) {
	modifiers, key, err := keys.Parse(text)
	if err != nil {
		return platform.Chord{}, refusal.New(refusal.InvalidArgument, "%v. For text, use computer_type", err)
	}
	chord := platform.Chord{Key: platform.Key(key)}
	for _, name := range modifiers {
		chord.Modifiers |= modifierKeys[name]
	}
	return chord, nil
}

// ParseModifiers reads names such as "ctrl" or "ctrl+shift".
func ParseModifiers(names []string) (platform.Modifiers, error) {
	var all platform.Modifiers
	for _, name := range names {
		chord, err := ParseChord(name)
		if err != nil || chord.Key != "" {
			return 0, refusal.New(refusal.InvalidArgument, "%.80q is not a modifier. Use ctrl, shift, alt or super", name)
		}
		all |= chord.Modifiers
	}
	return all, nil
}

// ChordFor gives the key that types a character.
func ChordFor(r rune) platform.Chord { return platform.Chord{Key: platform.Key(keys.For(r))} }

// maxCode is longer than any one-time code, licence key or account number.
const maxCode = 40

// IsCode reports whether text is the kind that a form spreads over several fields, each of which
// passes the focus on once it is full: digits and capitals, and no words.
func IsCode(text string) bool {
	return len(text) <= maxCode && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || unicode.IsLower(r) })
}

// IsNavigation reports whether a chord only moves the focus or the caret, or backs out.
func IsNavigation(chord platform.Chord) bool {
	return chord.Modifiers&(platform.Alt|platform.Super) == 0 && slices.Contains([]platform.Key{
		platform.KeyTab, platform.KeyEscape, platform.KeyLeft, platform.KeyRight, platform.KeyUp, platform.KeyDown,
		platform.KeyHome, platform.KeyEnd, platform.KeyPageUp, platform.KeyPageDown,
	}, chord.Key)
}
