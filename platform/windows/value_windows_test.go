//go:build full

package windows

import (
	"slices"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

// inFront starts a fixture, and gives its window once that has the keyboard.
func inFront(t *testing.T, b platform.Backend, kind string) (platform.Window, func() string) {
	pid, text := startFixture(t, kind, kind)
	text()
	w := awaitWindow(t, b, func(w platform.Window) bool { return w.PID == pid })
	check(t, b.Screen.Activate(t.Context(), w))
	return w, text
}

func TestSelectingAndHolding(t *testing.T) {
	ctx, b := t.Context(), openBackend(t)
	w, text := inFront(t, b, "editor")
	field := must(b.Tree.Focused(ctx, w)).Ref
	check(t, b.Tree.Insert(ctx, w, field, "😀 one\ntwo 你好 three", true))
	start := strings.Index(must(b.Tree.Passage(ctx, w, field)).Text, "你好")
	span := platform.Span{Start: start, End: start + len("你好")}
	check(t, b.Tree.Select(ctx, w, field, span))
	equal(t, []platform.Span{*must(b.Tree.Passage(ctx, w, field)).Selection}, span)

	check(t, b.Input.KeyDown(ctx, w, platform.Chord{Key: "x"}))
	desk.Eventually(t, "repeats in place of the selection", func() bool { return strings.Contains(text(), "two xxx") })
	check(t, b.Input.Release())
	check(t, second(b.Input.Type(ctx, w, "!")))
	desk.Eventually(t, "the key to be up", func() bool {
		return strings.ReplaceAll(text(), "x", "") == "😀 one\ntwo ! three" && !win32.KeyDown('X')
	})
}

func TestTextReachesAnEditorThatGarblesKeys(t *testing.T) {
	ctx, b := t.Context(), openBackend(t)
	w, text := inFront(t, b, "garbler")
	check(t, b.Input.Press(ctx, w, platform.Chord{Key: "a"}))
	check(t, second(b.Input.Type(ctx, w, "Hello 你好\n😀")))
	desk.Eventually(t, "a garbled key, then the whole text", func() bool { return text() == "#Hello 你好\n😀" })
}

func TestATrackbarIsMovedByKeys(t *testing.T) {
	ctx, b := t.Context(), openBackend(t)
	w, _ := inFront(t, b, "form")
	all := must(b.Tree.Elements(ctx, w)).Elements
	slider := all[slices.IndexFunc(all, func(e platform.Element) bool { return e.Role == platform.Slider })].Ref
	equal(t, []platform.Range{must(b.Tree.Range(ctx, w, slider))}, platform.Range{Max: 100, Step: 1})
	is(t, b.Tree.SetNumber(ctx, w, slider, 1), platform.ErrUnsupported)
	check(t, b.Tree.Focus(ctx, w, slider))
	check(t, b.Input.Press(ctx, w, platform.Chord{Key: platform.KeyRight}))
	desk.Eventually(t, "the new number", func() bool { return must(b.Tree.Range(ctx, w, slider)).Now == 1 })
}

func TestEveryWindowIsAlsoFoundOneByOne(t *testing.T) {
	w, _ := inFront(t, openBackend(t), "editor")
	if !slices.Contains(win32.EveryTopLevel(), win32.HWND(w.ID)) {
		t.Error("the editor is missing")
	}
}
