//go:build unix

package macos

import (
	"fmt"
	"image"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/platform"
)

func (m *mac) sent(kind uint32) []event {
	return slices.DeleteFunc(slices.Clone(m.posted), func(e event) bool { return e.kind != kind })
}

func TestChords(t *testing.T) {
	const shift, command = kCGEventFlagMaskShift, kCGEventFlagMaskCommand
	russian := layoutOf("фыва", "ФЫВА", "asdf")
	for _, c := range []struct {
		keys  map[keystroke]rune
		chord platform.Chord
		want  keystroke
	}{
		{usKeys(), platform.Chord{Modifiers: platform.Super, Key: "s"}, keystroke{0x01, command}},
		{usKeys(), platform.Chord{Modifiers: platform.Super, Key: "?"}, keystroke{0x2C, command | shift}},
		{usKeys(), platform.Chord{Key: "f5"}, keystroke{0x60, kCGEventFlagMaskSecondaryFn}},
		// By its place on a US keyboard, Select All would be Quit.
		{frenchKeys(), platform.Chord{Modifiers: platform.Super, Key: "a"}, keystroke{0x0C, command}},
		{frenchKeys(), platform.Chord{Key: "1"}, keystroke{0x12, shift}},
		{russian, platform.Chord{Modifiers: platform.Super, Key: "s"}, keystroke{0x01, command}},
		{russian, platform.Chord{Modifiers: platform.Ctrl, Key: "e"}, keystroke{0x0E, kCGEventFlagMaskControl}},
	} {
		n := newNotes(t)
		n.keys = c.keys
		must(t, n.Input.Press(t.Context(), n.listed(n.win), c.chord))
		downs := n.sent(kCGEventKeyDown)
		last := downs[len(downs)-1]
		same(t, c.chord.String(), keystroke{last.key, last.flags}, c.want)
		same(t, "the number of releases", len(n.sent(kCGEventKeyUp)), len(downs))
		same(t, "the flags left", n.posted[len(n.posted)-1].flags, 0)
	}
	n := newNotes(t)
	fails(t, "a key that no Mac has", n.Input.Press(t.Context(), n.listed(n.win), platform.Chord{Key: platform.KeyPrintScreen}), platform.ErrUnsupported)
}

func TestTypingUnderAnInputMethod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNotes(t)
		w := n.editor("Letter")
		before := []pasteboardItem{{{"public.png", []byte{1, 2}}, {plainText, []byte("mine")}}}
		n.ime, n.board = true, before
		must(t, second(n.Input.Type(t.Context(), n.listed(w), "nihao 😀\r\nbye")))
		same(t, "the text", string(w.editor.text), "nihao 😀\nbye")
		if !reflect.DeepEqual(n.board, before) {
			t.Errorf("the clipboard holds %v", n.board)
		}
	})
}

func TestPasteThatIsNotFetched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNotes(t)
		w := n.listed(n.win)
		n.copyText("mine")
		fails(t, "a paste that is ignored", n.Input.Paste(t.Context(), w, "ours"), platform.ErrUnsupported)
		n.app.frozen = true
		fails(t, "a paste that may yet happen", n.Input.Paste(t.Context(), w, "ours"), platform.ErrFrozen)
		same(t, "the clipboard", n.fetchText(), "mine")
	})
}

func TestPressGoesWhereItWasAimed(t *testing.T) {
	n := newNotes(t)
	must(t, n.Input.Move(t.Context(), n.listed(n.win), image.Pt(100, 220)))
	n.mouse = point{240, 210} // a person nudges it onto Delete
	must(t, n.Input.Button(t.Context(), n.listed(n.win), image.Pt(100, 220), platform.LeftButton, true))
	must(t, n.Input.Release())
	same(t, "what was pressed", fmt.Sprint(n.pressed), "[Save]")

	must(t, n.Input.Scroll(t.Context(), n.listed(n.win), image.Pt(100, 220), -1, 2))
	var lines image.Point
	for _, e := range n.sent(kCGEventScrollWheel) {
		lines = lines.Add(e.wheel)
	}
	same(t, "the lines scrolled, left and up", lines, image.Pt(3, -6))
}

func TestAPersonHoldsAButton(t *testing.T) {
	n := newNotes(t)
	ctx, w := t.Context(), n.listed(n.win)
	n.lastInput, n.holding = time.Now().Add(-time.Second), true
	idle, err := n.Input.Idle(ctx)
	must(t, err)
	same(t, "the idle time", idle, 0)
	fails(t, "a click", n.Input.Click(ctx, w, image.Pt(100, 220), platform.LeftButton, 1), platform.ErrInterrupted)
	fails(t, "typing", second(n.Input.Type(ctx, w, "x")), platform.ErrInterrupted)
	same(t, "the number of events", len(n.posted), 0)
}

func TestBackgroundInput(t *testing.T) {
	n := newNotes(t)
	letter := n.editor("Letter")
	front := n.editor("In front")
	ctx, w := t.Context(), n.listed(letter)
	in, err := n.Input.Background(w)
	must(t, err)
	must(t, in.Move(ctx, w, image.Pt(20, 20)))
	fails(t, "a press", in.Button(ctx, w, image.Pt(20, 20), platform.LeftButton, true), platform.ErrUnsupported)
	fails(t, "the wheel", in.Scroll(ctx, w, image.Pt(20, 20), 0, 1), platform.ErrUnsupported)
	must(t, second(in.Type(ctx, w, "Hé 😀")))
	same(t, "the text behind", string(letter.editor.text), "Hé 😀")
	same(t, "the text in front", string(front.editor.text), "")
	same(t, "the pointer", n.mouse, point{})
	same(t, "the active application", n.front, front.pid)
	for _, e := range n.posted {
		if e.pid != letter.pid || e.kind != kCGEventKeyDown && e.kind != kCGEventKeyUp {
			t.Errorf("%+v went elsewhere", e)
		}
	}

	// This one would get the events, and the guards have not judged it.
	n.window(n.apps[letter.pid], "Sibling", box(40, 40, 100, 100))
	n.posted = nil
	fails(t, "keys", second(in.Type(ctx, w, "x")), platform.ErrUnsupported)
	same(t, "the number of events", len(n.posted), 0)
}

func second[T any](_ T, err error) error { return err }
