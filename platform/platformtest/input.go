package platformtest

import (
	"context"
	"image"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

// Text is what every back end must type exactly: all of ASCII, capitals with accents, other
// scripts, emoji beyond 16 bits, and more distinct characters than a keyboard has spare keys.
const Text = "azerty 1234567890 QWxyz !\"#$%&'()*+,-./:;<<>>=?@[\\]^_`{|}~ 5`a^e~@^ àÀÉÑøß € Привет " +
	"你好世界好好 こんにちは 한국어 😀🎉 ok"

func (s *suite) typing(t *testing.T, e *editor) {
	s.write(t, e, Text+"\r\nsecond line")
	e.holds(t, Text+"\nsecond line")

	s.empty(t, e)
	s.press(t, e, 0, platform.KeyCapsLock)
	s.write(t, e, "Test")
	s.press(t, e, 0, platform.KeyCapsLock)
	must(t, s.input.Hold(t.Context(), platform.Ctrl|platform.Shift, true))
	s.write(t, e, " held")
	must(t, s.input.Release())
	e.holds(t, "Test held")
}

func (s *suite) chords(t *testing.T, e *editor) {
	s.write(t, e, "one two")
	s.press(t, e, 0, platform.KeyLeft)
	s.press(t, e, platform.Shift, platform.KeyHome)
	s.press(t, e, 0, platform.KeyDelete)
	s.press(t, e, 0, "+")
	s.press(t, e, platform.Shift, "a")
	s.press(t, e, 0, platform.KeySpace)
	s.press(t, e, 0, platform.KeyEnd)
	s.press(t, e, 0, platform.KeyEnter)
	s.press(t, e, 0, "é")
	e.holds(t, "+A o\né")
}

// start is over the first letter of the field, and beyond is below the end of its text.
var start, beyond = image.Pt(2, 8), image.Pt(300, 200)

// pointer takes its truth from where the caret and the selection end up.
func (s *suite) pointer(t *testing.T, e *editor) {
	move := func(p image.Point) {
		t.Helper()
		must(t, s.input.Move(t.Context(), e.w, p))
		if got, err := s.input.Pointer(t.Context(), e.w); err != nil || got != p {
			t.Fatalf("the pointer is at %v (%v), want %v", got, err, p)
		}
	}
	s.write(t, e, "Wwwwwwwwwwww\nsecond")
	e.holds(t, "Wwwwwwwwwwww\nsecond")
	move(beyond) // the click goes where it is told, not where the pointer is
	must(t, s.input.Click(t.Context(), e.w, start, platform.LeftButton, 1))
	s.write(t, e, "W")
	e.holds(t, "WWwwwwwwwwwww\nsecond")

	word := "Dragged"
	dragSelects := func() bool {
		move(beyond)
		must(t, s.input.Button(t.Context(), e.w, beyond, platform.LeftButton, true))
		move(beyond.Div(2))
		move(start)
		must(t, s.input.Button(t.Context(), e.w, start, platform.LeftButton, false))
		word += "!"
		s.write(t, e, word)
		desk.Eventually(t, "the text "+word, func() bool { return strings.Contains(e.Text(), word) })
		return e.Text() == word
	}
	if s.lacks(QuickDrag) {
		desk.Eventually(t, "a drag to select the text", dragSelects)
	} else if !dragSelects() {
		t.Errorf("the drag did not select the text: the editor holds %q", e.Text())
	}
}

// release leaves a button down. If it stayed down, the move would select the text.
func (s *suite) release(t *testing.T, e *editor) {
	s.write(t, e, "kept")
	e.holds(t, "kept")
	must(t, s.input.Button(t.Context(), e.w, beyond.Add(image.Pt(40, 40)), platform.LeftButton, true))
	must(t, s.input.Release())
	must(t, s.input.Move(t.Context(), e.w, start))
	s.write(t, e, " on")
	e.holds(t, "kept on")
}

func (s *suite) cancelled(t *testing.T, e *editor) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	refused(t, "typing after a cancellation", second(s.input.Type(ctx, e.w, "never")), context.Canceled)
	s.write(t, e, "next")
	e.holds(t, "next")
}

func (s *suite) clipboardHolds(t *testing.T, want string) {
	t.Helper()
	if got, err := s.Backend.Clipboard.Read(t.Context()); err != nil || got != want {
		t.Errorf("the clipboard holds %q (%v), want %q", got, err, want)
	}
}

func (s *suite) clipboard(t *testing.T, e *editor) {
	must(t, s.Backend.Clipboard.Write(t.Context(), Text))
	s.clipboardHolds(t, Text)
	s.press(t, e, platform.Ctrl, "v")
	e.holds(t, Text)
	s.write(t, e, " and more")
	s.press(t, e, platform.Ctrl, "a")
	s.press(t, e, platform.Ctrl, "x")
	e.holds(t, "")
	if !s.lacks(Sync) { // the editor may have yet to tell the desktop of its offer
		must(t, s.screen.Sync(t.Context(), e.w))
	}
	s.clipboardHolds(t, Text+" and more")
}

func (s *suite) paste(t *testing.T, e *editor) {
	const before = "what was there ü"
	long := strings.Repeat(Text+"\n", 10)
	must(t, s.Backend.Clipboard.Write(t.Context(), before))
	must(t, s.input.Paste(t.Context(), e.w, long))
	e.holds(t, long)
	s.press(t, e, platform.Ctrl, "a")
	must(t, s.input.Paste(t.Context(), e.w, "in its place"))
	e.holds(t, "in its place")
	s.clipboardHolds(t, before)
}
