package execute

import (
	"testing"

	"deskhand/desktop/plan"
	"deskhand/platform"
)

func TestReformatted(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		before, typed, after string
		arrived              bool
	}{
		{"", "5551234567", "(555) 123-4567", true},
		{"", "555-123-4567", "(555) 123-4567", true},
		{"", "5551234567", "+1 555 123 4567", true},
		{"(___) ___-____", "555123", "(555) 123-____", true},
		{"(555) 1", "234567", "(555) 123-4567", true},
		{"(111) 222-3333", "5551234567", "(555) 123-4567", true},
		{"", "gb82 west 1234 5698", "GB82WEST12345698", true},
		{"", "1225", "12 / 25", true},
		{"", "1234.5", "$1,234.50", false},
		{"", "1234", "$1,234.00", true},
		{"", "My first post", "my-first-post", true},
		{"", "élan", "ÉLAN", true},
		{"", " ada ", "Ada", true},

		{"", "55512345678", "(555) 123-4567", false},
		{"", "555x1234567", "(555) 123-4567", false},
		{"", "12.5", "125", false},
		{"", "12345.678", "12,345,678", false},
		{"", "1234567.50", "123456750", false},
		{"", "-1234567", "1,234,567", false},
		{"", "10-20", "1020", false},
		{"", "ada lovelace", "adalovelace", false},
		{"", "ada@example.org", "ada_example.org", false},
		{"", "done!", "DONE", false},
		{"", "5551234567", "(555) 123-4576", false},
		{"abc ", "abc", "abc a", false},
		{"ABC", "abc", "ABC", false},
	} {
		if got := reformatted(plan.TextEffect{Before: c.before}, c.typed, c.after); got != c.arrived {
			t.Errorf("%q, then %q, gives %q: arrived is %v", c.before, c.typed, c.after, got)
		}
	}
	editor := plan.TextEffect{Field: platform.Element{State: platform.Multiline}}
	if reformatted(editor, "if x:\n  y", "if x:\n      y") || !reformatted(editor, "note\nwell", "NOTE\nWELL") {
		t.Error("an editor may change the case, but not the indents")
	}
}
