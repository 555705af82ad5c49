package desktop

import (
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
			return 0, refusal.New(refusal.InvalidArgument, "%s is not a modifier. Use ctrl, shift, alt or super", quote(name, maxName))
		}
		all |= chord.Modifiers
	}
	return all, nil
}

// chordFor gives the key that types a character.
func chordFor(r rune) platform.Chord { return platform.Chord{Key: platform.Key(keys.For(r))} }
