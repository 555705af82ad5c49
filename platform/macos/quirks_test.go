//go:build unix

package macos

import (
	"context"
	"image"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/platform"
)

// These are the ways in which other projects have seen macOS depart from its documentation.

func TestADragIsOneNumberedSequenceWithDeltas(t *testing.T) {
	n := newNotes(t)
	letter := n.editor("Letter")
	letter.editor.insert("abcdef")
	ctx, w := t.Context(), n.listed(letter)
	n.presses = 41 // the owner's
	must(t, n.Input.Button(ctx, w, image.Pt(20, 10), platform.LeftButton, true))
	must(t, n.Input.Move(ctx, w, image.Pt(80, 10)))
	must(t, n.Input.Button(ctx, w, image.Pt(80, 10), platform.LeftButton, false))
	same(t, "the selection", [2]int{letter.editor.anchor, letter.editor.caret}, [2]int{1, 4})
	same(t, "the number of the release", n.sent(kCGEventLeftMouseUp)[0].number, 42)
}

func TestCapturesNeverOverlap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNotes(t)
		w := n.listed(n.win)
		n.captureTakes = 100 * time.Millisecond
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() {
				if _, err := n.Screen.Capture(t.Context(), w); err != nil {
					t.Error(err)
				}
			})
		}
		callers.Wait()

		n.otherCapturer = true
		picture, err := n.Screen.Capture(t.Context(), w)
		must(t, err)
		same(t, "the picture beside another deskhand", picture.RGBAAt(400, 700), n.win.colour)
	})
}

func TestACaptureThatWaitsForTheOwnerSaysSoInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNotes(t)
		n.captureTakes = time.Hour
		ctx, cancel := context.WithTimeout(t.Context(), 2700*time.Millisecond) // as the core allows
		defer cancel()
		if _, err := n.Screen.Capture(ctx, n.listed(n.win)); err == nil || !strings.Contains(err.Error(), "asking the owner") {
			t.Errorf("got %v", err)
		}
	})
}

func TestABrowserMovesThoughItsTreeIsOn(t *testing.T) {
	m := newMac(t, 1)
	app := m.launch("Chrome", "com.google.Chrome")
	win := m.window(app, "Page", box(100, 100, 400, 400), el("AXButton", box(110, 150, 50, 20)).titled("Back"))
	b, err := open(m)
	must(t, err)
	windows, err := b.Screen.Windows(t.Context())
	must(t, err)
	reading, err := b.Tree.Elements(t.Context(), windows[0])
	must(t, err)
	same(t, "whether it is a browser", reading.Browser, true)
	must(t, b.Screen.SetBounds(t.Context(), windows[0], image.Rect(200, 50, 700, 350)))
	same(t, "the frame", win.surface.frame, box(200, 50, 500, 300))
	same(t, "the switch after the move", app.values.is(enhancedInterface), true)
	must(t, b.Close())
	same(t, "the switch that the owner is left with", app.values.is(enhancedInterface), false)
}

func TestAnEditorIsNoBrowser(t *testing.T) {
	n := newNotes(t)
	reading, err := n.Tree.Elements(t.Context(), n.listed(n.win))
	must(t, err)
	same(t, "whether it is a browser", reading.Browser, false)
}

func TestTheSharingIndicatorIsNoDialog(t *testing.T) {
	n := newNotes(t)
	n.window(n.app, "Window", box(106, 104, 66, 20)).with("AXSubrole", "AXDialog")
	n.app.link("AXFocusedWindow", n.win.fakeNode)
	windows, err := n.Screen.Windows(t.Context())
	must(t, err)
	if slices.ContainsFunc(windows, func(w platform.Window) bool { return w.Title == "Window" || w.Kind == platform.DialogWindow }) {
		t.Errorf("it is among %+v", windows)
	}
}

func TestASavePanelBelongsToItsApplication(t *testing.T) {
	n := newNotes(t)
	service := n.launch("Open and Save Panel Service (Notes)", filePanelService)
	panel := n.window(service, "Save", box(150, 150, 300, 200))
	n.front = n.app.pid
	w := n.listed(panel)
	same(t, "its application", w.App, "Notes")
	same(t, "its kind", w.Kind, platform.DialogWindow)
	same(t, "whether it has the keyboard", w.Focused, true)
	same(t, "whether the document has the keyboard", n.listed(n.win).Focused, false)
	must(t, second(n.Input.Type(t.Context(), w, "x")))
	fails(t, "typing at the document", second(n.Input.Type(t.Context(), n.listed(n.win), "x")), platform.ErrInterrupted)
}

func TestNumbersAndSelections(t *testing.T) {
	n := newNotes(t)
	slider := el("AXSlider", box(110, 300, 200, 20)).titled("Volume").number("AXValue", 10).number("AXMinValue", 0).number("AXMaxValue", 80).allow("AXValue")
	n.win.add(slider, el("AXIncrementor", box(110, 330, 20, 20)).titled("Count").number("AXValue", 3))
	ctx, w, volume := t.Context(), n.listed(n.win), n.element(platform.Slider, "Volume").Ref
	must(t, n.Tree.SetNumber(ctx, w, volume, 65))
	limits, err := n.Tree.Range(ctx, w, volume)
	must(t, err)
	same(t, "the range", limits, platform.Range{Now: 65, Max: 80})
	limits, err = n.Tree.Range(ctx, w, n.element(platform.Spinner, "Count").Ref)
	must(t, err)
	same(t, "the range without limits", limits, platform.Range{Now: 3, Min: math.Inf(-1), Max: math.Inf(1)})
	fails(t, "a password's text", second(n.Tree.Passage(ctx, w, n.element(platform.Password, "Passphrase").Ref)), platform.ErrUnsupported)

	letter := n.editor("Letter")
	letter.editor.insert("😀 é overdue!")
	w, field := n.listed(letter), n.elements(letter)[0].Ref
	word := platform.Span{Start: len("😀 é "), End: len("😀 é overdue")}
	must(t, n.Tree.Select(ctx, w, field, word))
	same(t, "the editor's selection", string(letter.editor.text[letter.editor.anchor:letter.editor.caret]), "overdue")
	passage, err := n.Tree.Passage(ctx, w, field)
	must(t, err)
	same(t, "the selection read back", *passage.Selection, word)
}

func TestAHeldKeyStaysDownUntilReleased(t *testing.T) {
	n := newNotes(t)
	must(t, n.Input.KeyDown(t.Context(), n.listed(n.win), platform.Chord{Key: "a"}))
	same(t, "the number of releases while it is held", len(n.sent(kCGEventKeyUp)), 0)
	must(t, n.Input.Release())
	same(t, "the key that was released", n.sent(kCGEventKeyUp)[0].key, n.sent(kCGEventKeyDown)[0].key)
}
