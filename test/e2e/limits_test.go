//go:build linux && full

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextsAtAndPastTheirLimits(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	// Every character is escaped, as a host may send it: the largest message that is in range.
	a.do("clipboard", `{"action":"write","text":"%s"}`, strings.Repeat(`\ud83d\ude00`, 1_000_000))
	if got := a.desktop.Output(t, "xclip", "-selection", "clipboard", "-o"); got != strings.Repeat("😀", 1_000_000) {
		t.Errorf("the clipboard holds %d bytes", len(got))
	}
	if read := a.do("clipboard", `{"action":"read"}`); len(read.Text) > 40_000 {
		t.Errorf("an answer of %d bytes", len(read.Text))
	}

	book := filepath.Join(t.TempDir(), "book.txt")
	check(t, os.WriteFile(book, []byte(strings.Repeat(strings.Repeat("a", 99)+"\n", 10_001)+"The end"), 0o600))
	a.desktop.Run(t, "mousepad", book)
	a.observeWhen("book.txt", "aaaa")
	a.do("screen_read", `{"page":84}`).has("cut at 1000000 characters").lacks("The end", "more on page")
}
