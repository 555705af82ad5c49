package report

import (
	"strings"
	"testing"
)

func TestNewLinesOfATerminal(t *testing.T) {
	for _, c := range []struct {
		name, before, after, want string
		known                     bool
	}{
		{"first command", "$", "$ ls\na\n$", "$ ls\na\n$", true},
		{"room left", "$ ls\na\n$", "$ ls\na\n$ pwd\n/\n$", "$ pwd\n/\n$", true},
		{"scrolled", "1\n2\n3\n$", "3\n$ pwd\n/\n$", "$ pwd\n/\n$", true},
		{"the same command again", "$ ls\na\n$", "$ ls\na\n$ ls\na\n$", "$ ls\na\n$", true},
		{"a progress bar", "$ get\n10%", "$ get\n90%", "90%", true},
		{"cut within a line", "one\ntwo\nthree\n$", "ne\ntwo\nthree\n$ x", "$ x", true},
		{"overrun", "$ ls\na\n$", "7\n8\n9\n$", "7\n8\n9\n$", false},
	} {
		if got, known := newLines(c.before, c.after); got != c.want || known != c.known {
			t.Errorf("%s: got %q, %v", c.name, got, known)
		}
	}
}

func TestATerminalsFirstPageIsItsLatest(t *testing.T) {
	text := "oldest\n" + strings.Repeat("字字 a line\n", 1500) + "latest"
	first, _ := PaginateBack(text, 1)
	second, _ := PaginateBack(text, 2)
	if !strings.HasPrefix(first, "(earlier lines on page=2)\n| 字字") || !strings.HasSuffix(first, "| latest") ||
		!strings.HasPrefix(second, "| oldest") || strings.Count(first+second, "| 字字 a line") != 1500 {
		t.Errorf("got %.60q and %.60q", first, second)
	}
}
