package config

import (
	"fmt"
	"strings"

	"deskhand/internal/keys"
)

// Chord is a key with its modifiers, in the one spelling that guards see, such as "ctrl+shift+s".
type Chord string

// UnmarshalText accepts any case, any order of modifiers and the usual other names.
func (c *Chord) UnmarshalText(text []byte) error {
	modifiers, key, err := keys.Parse(string(text))
	if err != nil {
		return err
	}
	if key == "" {
		return fmt.Errorf("%.80q is not a key chord; write one such as ctrl+shift+w or alt+f4", text)
	}
	*c = Chord(strings.Join(append(modifiers, key), "+"))
	return nil
}
