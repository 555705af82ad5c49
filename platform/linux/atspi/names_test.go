package atspi

import "testing"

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
