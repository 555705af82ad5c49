//go:build linux

package atspi

import (
	"fmt"
	"image"
	"testing"
)

func TestNamesAreCleaned(t *testing.T) {
	class, empty, words := "GtkLabel", "", "GitHub"
	for want, got := range map[string]string{
		"Save All": once("Save _All Save All"),
		"替换(R)":    once("替换(_R) 替换(R)"),
		"Save As":  once("Save As"),
		"a b":      tidy("\u200ea\n \uFFFCb\u200f"),
		"GitHub":   joined(withoutClasses([]*string{&words, &class, &empty, &words})),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestKeyBindings(t *testing.T) {
	for _, c := range []struct {
		binding string
		open    bool
		want    string
	}{
		{"<Alt>f;<Alt>f;", false, "[alt+f]"},
		{"a;<Alt>f:a;<Primary><Shift>s", true, "[a ctrl+shift+s]"},
		{"a;<Alt>f:a;<Primary><Shift>s", false, "[ctrl+shift+s]"},
		{";;Delete", false, "[delete]"},
		{";;<Primary>plus", false, "[ctrl++]"},
		{";;<Control>equal", false, "[ctrl+=]"},
		{";;<Shift>F10", false, "[shift+f10]"},
		{"Ctrl++", false, "[ctrl++]"},
		{"Shift+Del", false, "[shift+delete]"},
		{"<VoidSymbol>", false, "[]"},
		{"", true, "[]"},
	} {
		if got := fmt.Sprint(parseKeys(c.binding, c.open)); got != c.want {
			t.Errorf("%q gives %s, want %s", c.binding, got, c.want)
		}
	}
	if name, chord, _ := cutAccelerator("Go back Alt+Left Arrow"); name != "Go back" || chord.String() != "alt+left" {
		t.Errorf("got %q and %v", name, chord)
	}
}

func TestCellAddresses(t *testing.T) {
	for name, want := range map[string]image.Point{"A1": {0, 0}, "Z9": {25, 8}, "AA10": {26, 9}, "XFD1048576": {16383, 1048575}} {
		if got, ok := parseAddress(name); !ok || got != want || address(want) != name {
			t.Errorf("%s gives %v, and %v gives %s", name, got, want, address(want))
		}
	}
	for _, name := range []string{"", "A", "7", "A0", "A01", "A+1", "ABCD1", "É1"} {
		if at, ok := parseAddress(name); ok {
			t.Errorf("%q gives %v", name, at)
		}
	}
}
