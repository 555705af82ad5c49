package windows

import (
	"slices"
	"testing"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

// german is a few keys of a German layout. It has no Latin "c", as a Russian one has not.
func german(char uint16) int16 {
	if key, ok := map[uint16]int16{'a': 'A', '/': 0x100 | '7', '@': 0x600 | 'Q', '^': 0xDC}[char]; ok {
		return key
	}
	return -1
}

func TestChords(t *testing.T) {
	desk.Track(t)
	k := keyboard{keyFor: german}
	for chord, want := range map[platform.Chord][]win32.KeyEvent{
		{Modifiers: platform.Ctrl, Key: "c"}:  tap(win32.VK_LCONTROL, 'C'),
		{Modifiers: platform.Ctrl, Key: "/"}:  tap(win32.VK_LCONTROL, win32.VK_LSHIFT, '7'),
		{Modifiers: platform.Alt, Key: "f12"}: tap(win32.VK_LMENU, 0x7B),
		{Modifiers: platform.Super}:           tap(win32.VK_LWIN),
		{Key: "@"}:                            tap(win32.VK_LCONTROL, win32.VK_LMENU, 'Q'),
		{Key: "a"}:                            {{Key: 'A'}, {Key: 'A', Up: true}},
		{Key: "^"}:                            {{Char: '^'}, {Char: '^', Up: true}},
		{Key: "😀"}:                            {{Char: 0xD83D}, {Char: 0xD83D, Up: true}, {Char: 0xDE00}, {Char: 0xDE00, Up: true}},
	} {
		equal(t, must(k.chord(chord)), want...)
	}
	_, err := k.chord(platform.Chord{Modifiers: platform.Ctrl, Key: "好"})
	is(t, err, platform.ErrUnsupported)
	k.capsLock = true
	equal(t, must(k.chord(platform.Chord{Key: "a"})), character('a')...)
	equal(t, []bool{extended(win32.VK_LEFT), extended(win32.VK_RETURN)}, true, false)
}

func TestAHeldAltIsLiftedWithoutOpeningAMenu(t *testing.T) {
	k := keyboard{held: []uint16{win32.VK_RMENU}}
	equal(t, k.unheld(character('\n')), slices.Concat(tap(maskKey), up(win32.VK_RMENU), tap(win32.VK_RETURN), down(win32.VK_RMENU), tap(maskKey))...)
}

func TestAnnouncedShortcuts(t *testing.T) {
	equal(t, shortcuts("Strg+Umschalt+Entf", "Alt, H", "", "Ctrl++"),
		platform.Chord{Modifiers: platform.Ctrl | platform.Shift, Key: platform.KeyDelete}, platform.Chord{Modifiers: platform.Ctrl, Key: "+"})
}

func TestEveryPixelCanBePointedAt(t *testing.T) {
	const threeMonitors = 3 * 3840
	for x := range threeMonitors {
		if got := int(normalized(x, threeMonitors)) * threeMonitors >> 16; got != x {
			t.Fatalf("%d lands on %d", x, got)
		}
	}
}
