package run

import (
	"context"
	"slices"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/platform"
)

// finishWord presses the Tab or Enter that follows typed text. A word processor takes that as its
// cue to correct the last word, so the outcome says what became of the paragraph.
func (ty *typist) finishWord(ctx context.Context, chord platform.Chord) (plan.Outcome, error) {
	v, typed := ty.r.view, ty.r.typedInto
	var before string
	if s, err := v.Scene(ctx, ty.window.ID); err == nil && typed.window == ty.window {
		if e, ok := s.Element(typed.Ref); ok && e.State.Has(platform.Paragraph) {
			before, _ = v.Text(ctx, s.Window, e.Ref, session.MaxText) // without it, only the difference tells
		}
	}
	o, err := ty.key(ctx, chord, false)
	if err != nil || before == "" {
		return o, err
	}
	after, ok := ty.finishedParagraph(ctx, typed.Ref, chord.Key == platform.KeyEnter)
	// Enter leaves the start of the paragraph, and Tab adds itself.
	bare := func(text string) string { return strings.ReplaceAll(scene.EvenOut(text), "\t", "") }
	if ok && !strings.HasPrefix(bare(before), bare(after)) {
		o.ReadBack, o.Text = plan.Corrected, after
	}
	return o, nil
}

// finishedParagraph reads a paragraph again. If it was split, its object may have gone with the caret to the second part.
func (ty *typist) finishedParagraph(ctx context.Context, ref platform.Ref, split bool) (string, bool) {
	s, err := ty.r.view.Scene(ctx, ty.window.ID)
	if err != nil {
		return "", false
	}
	if split && (s.Focus() == ref || !s.Has(ref)) {
		i := slices.IndexFunc(s.Elements, scene.HasRef(s.Focus()))
		if i < 1 || !s.Elements[i-1].State.Has(platform.Paragraph) {
			return "", false
		}
		ref = s.Elements[i-1].Ref
	}
	text, err := ty.r.view.Text(ctx, s.Window, ref, session.MaxText)
	return text, err == nil
}
