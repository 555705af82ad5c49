package platformtest

import (
	"strings"
	"testing"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/test/desk"
)

func (s *suite) idle(t *testing.T, e *editor) {
	before, err := s.input.Idle(t.Context())
	must(t, err)
	must(t, s.input.Button(t.Context(), e.w, beyond, platform.LeftButton, true))
	during, err := s.input.Idle(t.Context())
	must(t, err)
	must(t, s.input.Button(t.Context(), e.w, beyond, platform.LeftButton, false))
	s.write(t, e, "ours")
	e.holds(t, "ours")
	after, err := s.input.Idle(t.Context())
	must(t, err)
	if before == 0 || during < before || after < during {
		t.Errorf("the back end's own input took the idle time from %v to %v to %v", before, during, after)
	}
}

// inTheWay aims at a window while another covers it and has the keyboard.
func (s *suite) inTheWay(t *testing.T, e *editor) {
	other := s.open(t)
	s.place(t, other, home)
	s.write(t, other, "Www")
	ctx := t.Context()
	sent, typing := s.input.Type(ctx, e.w, "x")
	for what, err := range map[string]error{
		"a click":   s.input.Click(ctx, e.w, start, platform.LeftButton, 1),
		"a press":   s.input.Button(ctx, e.w, start, platform.LeftButton, true),
		"the wheel": s.input.Scroll(ctx, e.w, start, 0, 1),
		"a key":     s.input.Press(ctx, e.w, platform.Chord{Key: platform.KeyBackspace}),
		"a paste":   s.input.Paste(ctx, e.w, "x"),
		"typing":    typing,
	} {
		refused(t, what, err, platform.ErrInterrupted)
	}
	if sent != 0 {
		t.Errorf("%d bytes count as typed", sent)
	}
	// A click would have moved the caret.
	s.write(t, other, "!")
	other.holds(t, "Www!")
	e.holds(t, "")
}

func (s *suite) focusTaken(t *testing.T, e *editor) {
	other := s.open(t)
	s.place(t, e, home)
	text := strings.Repeat("many words ", 2000)
	var sent int
	done := make(chan error, 1)
	go func() {
		var err error
		sent, err = s.input.Type(t.Context(), e.w, text)
		done <- err
	}()
	desk.Eventually(t, "the first keys", func() bool { return e.Text() != "" })
	must(t, s.screen.Activate(t.Context(), other.w))
	refused(t, "typing", <-done, platform.ErrInterrupted)

	s.write(t, other, "!")
	desk.Eventually(t, "the other window to have read its keys", func() bool { return strings.HasSuffix(other.Text(), "!") })
	stray := utf8.RuneCountInString(other.Text()) - 1
	if stray > 1 {
		t.Fatalf("the other window got %q", other.Text())
	}
	// The one key that was on its way may also have reached neither.
	desk.Eventually(t, "the keys that count as sent", func() bool { return len(e.Text()) >= sent-1 })
	if got := e.Text(); !strings.HasPrefix(text[:sent], got) {
		t.Errorf("%d bytes count as sent, and the editor holds %d", sent, len(got))
	}
}
