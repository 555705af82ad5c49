package step

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskhand/internal/refusal"
	"deskhand/platform"
)

func TestKeysAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]string{
		"Return": "enter", "ENTER": "enter", "KP_Enter": "enter", "Page_Down": "pagedown", "page down": "pagedown", "ArrowUp": "up",
		"cmd+shift+P": "shift+super+p", "Win+d": "super+d", "super+Left": "super+left", "Control_L+c": "ctrl+c", "option+tab": "alt+tab",
		"ctrl++": "ctrl++", "ctrl+plus": "ctrl++", "+": "+", "-": "-", "ctrl+-": "ctrl+-", "ctrl--": "ctrl+-", "Ctrl-Alt-Del": "ctrl+alt+delete",
		" ctrl + s ": "ctrl+s", " ": "space", "F12": "f12", "fn+f5": "f5", "alt": "alt", "ctrl+shift": "ctrl+shift", "É": "é",
	} {
		if chord, err := ParseChord(written); err != nil || chord.String() != want {
			t.Errorf("%q gives %q, %v; want %q", written, chord, err, want)
		}
	}
}

func TestBadKeysSayWhatWasMeant(t *testing.T) {
	for written, hint := range map[string]string{
		"entr": `"enter"`, "ctrl+pagdown": `"pagedown"`, "crtl+c": "unknown key", "ctrl+a+b": "more than one key", "ctrl+": "names no key", "": "names no key",
		"hello world": "computer_type", "f25": "unknown key", "\x1b": "unknown key",
	} {
		if _, err := ParseChord(written); !refusal.Is(err, refusal.InvalidArgument) || !strings.Contains(err.Error(), hint) {
			t.Errorf("%q gives %v; want %s", written, err, hint)
		}
	}
}

func TestEveryChordReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chord := platform.Chord{
			Modifiers: platform.Modifiers(rapid.IntRange(0, 15).Draw(t, "modifiers")),
			Key:       platform.Key(rapid.StringMatching(`[!-@\[-~]|f[1-9]|enter|pageup|ж`).Draw(t, "key")),
		}
		if got, err := ParseChord(strings.ToUpper(chord.String())); err != nil || got != chord {
			t.Fatalf("%q gives %q, %v", chord, got, err)
		}
	})
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"ctrl++", "a+b", "+-+", "⌘+é", "fn", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := ParseChord(text)
		if err != nil {
			if !refusal.Is(err, refusal.InvalidArgument) {
				t.Fatal(err)
			}
			return
		}
		if again, err := ParseChord(chord.String()); err != nil || again != chord {
			t.Fatalf("%q gives %q, which gives %q, %v", text, chord, again, err)
		}
	})
}
