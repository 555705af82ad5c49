package run

import (
	"context"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/platform"
)

const (
	// maxCaretRounds is how often a kind of key is tried. Each round's count comes from the last
	// one's progress, so a few come close even where lines differ in length.
	maxCaretRounds = 6
	// linesAPage is about what a page key passes. Over fewer lines, the arrows are as quick.
	linesAPage = 40
)

// walkCaret takes the caret to the start of a phrase by keys, in a field that lets nothing else
// move it: by pages, then by lines, then by characters. It gives the passage as it then is.
func (r *runner) walkCaret(ctx context.Context, s *scene.Scene, found resolve.Phrase) (now platform.Passage, err error) {
	// press gives the caret's place afterwards, and whether it is still that of the same text.
	press := func(key platform.Key, times int) (int, bool) {
		if err = r.tap(ctx, s, platform.Chord{Key: key}, times); err == nil {
			now, err = r.view.Passage(ctx, s.Window, found.In.Ref)
		}
		if err != nil || now.Selection == nil || now.Text != found.Passage.Text {
			return 0, false
		}
		return now.Selection.Start, true
	}
	at, ok := press(platform.KeyLeft, 0)
	if ok && now.Selection.End > at {
		at, ok = press(platform.KeyLeft, 1) // this ends the selection
	}
	between := func(a, b int) string { return found.Passage.Text[min(a, b):max(a, b)] }
	lines := func(text string) int { return strings.Count(text, "\n") }
	for _, way := range []struct {
		back, on platform.Key
		// least is the distance that is worth one press.
		least   int
		measure func(string) int
	}{
		{platform.KeyPageUp, platform.KeyPageDown, linesAPage, lines},
		{platform.KeyUp, platform.KeyDown, 1, lines},
		{platform.KeyLeft, platform.KeyRight, 1, utf8.RuneCountInString},
	} {
		for round, stride := 0, way.least; ok && round < maxCaretRounds; round++ {
			from, key, times := at, way.on, way.measure(between(at, found.Start))/stride
			if times == 0 {
				break
			}
			if at > found.Start {
				key = way.back
			}
			if at, ok = press(key, times); ok {
				stride = max(way.measure(between(from, at))/times, 1)
			}
		}
	}
	return now, err
}
