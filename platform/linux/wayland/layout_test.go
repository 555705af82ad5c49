//go:build linux

package wayland

import (
	"slices"
	"testing"

	"deskhand/platform"
)

// twoLayouts is German and Russian, with Caps Lock as Ctrl, in both of libxkbcommon's styles.
const twoLayouts = `xkb_keymap {
xkb_keycodes "x" { <AD01> = 24; <AD06> = 29; <AC02> = 39; <AE07> = 16; <KP7> = 79; <CAPS> = 66; <LFSH> = 50; <RALT> = 108; <AC10> = 47; };
xkb_symbols "x" {
	key <AD01> { type[Group1]= "FOUR_LEVEL", symbols[Group1]= [ q, Q, at, Greek_OMEGA ], symbols[Group2]= [ Cyrillic_shorti, Cyrillic_SHORTI ] };
	key <AD06> { symbols[1]= [ 0x7a, 0x5a ], symbols[2]= [ 0x100043d, 0x100041d ] };
	key <AC02> { symbols[Group1]= [ s, S ], symbols[Group2]= [ Cyrillic_yeru, Cyrillic_YERU ] };
	key <AE07> { [ 7, slash, braceleft ] };
	key <KP7>  { [ KP_Home, 8 ] };
	key <CAPS> { [ Control_L ] };
	key <LFSH> { [ Shift_L ] };
	key <RALT> { type= "ONE_LEVEL", symbols[Group1]= [ ISO_Level3_Shift ] };
};
};`

func codes(presses []event, found bool) (all []int32) {
	for _, press := range presses {
		if found {
			all = append(all, press.A)
		}
	}
	return all
}

func TestKeysFollowTheUsersLayout(t *testing.T) {
	german := layout{keymap: parseKeymap(twoLayouts)}
	russian, locked, pinyin := german, german, german
	russian.group, locked.capsLock, pinyin.composing = 1, true, true
	for name, c := range map[string]struct{ got, want []int32 }{
		"z is where a US y is":          {codes(german.character('z')), []int32{21}},
		"Shift":                         {codes(german.character('/')), []int32{leftShift, 8}},
		"AltGr":                         {codes(german.character('@')), []int32{rightAlt, 16}},
		"never the keypad":              {codes(german.character('8')), nil},
		"a capital under Caps Lock":     {codes(locked.character('Q')), []int32{16}},
		"a small letter under it":       {codes(locked.character('q')), []int32{leftShift, 16}},
		"a keysym by number":            {codes(russian.character('Н')), []int32{leftShift, 21}},
		"no Latin letter in Russian":    {codes(russian.character('s')), nil},
		"a shortcut by the other group": {codes(russian.chord(platform.Chord{Modifiers: platform.Ctrl, Key: "z"})), []int32{58, 21}},
		"or by its US place":            {codes(russian.chord(platform.Chord{Modifiers: platform.Ctrl, Key: "v"})), []int32{58, 47}},
		"no key for an input method":    {codes(pinyin.character('q')), nil},
		"but Enter":                     {codes(pinyin.character('\n')), []int32{28}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: the keys are %v, want %v", name, c.got, c.want)
		}
	}
	if text := "中q文q\t字"; text[:german.untypable(text)] != "中q文" {
		t.Errorf("%q goes without keys", text[:german.untypable(text)])
	}
}
