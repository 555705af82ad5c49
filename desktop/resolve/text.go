package resolve

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// TextUpTo gives the start of text that can go to the focus as one piece. It is empty if text
// starts with a Tab or Enter that moves the focus or presses something, and so is judged as a key.
func TextUpTo(s *scene.Scene, f Focus, text string) string {
	if scene.IsSheetCell(f.Element) && f.State.Has(platform.Editable) {
		// Tab and Enter only move on to another cell, so a row goes at once. Enter can bring
		// up a dialog about a formula, so the next row looks again.
		row, _, _ := strings.Cut(text, "\n")
		return text[:min(len(row)+1, len(text))]
	}
	// In an editor they are text; in a terminal or with no tree there is nothing to judge.
	whole := !s.HasTree || f.Role == platform.Terminal || scene.IsField(f.Element) && f.State.Has(platform.Multiline) && len(s.Window.Popups) == 0
	if i := strings.IndexAny(text, "\n\t"); i >= 0 && !whole {
		return text[:i]
	}
	return text
}

// Text plans typing as much of text as one verdict can cover.
func (r *Resolver) Text(ctx context.Context, s *scene.Scene, f Focus, text string, replace bool, how Approach) (plan.Plan, error) {
	if replace && (s.HasTree && !scene.IsField(f.Element) && f.Role != platform.Cell || f.Role == platform.Terminal) {
		return plan.Plan{}, refusal.New(refusal.InvalidArgument, "replace needs a text field, and the focus is not in one. Name the field, or leave replace out")
	}
	if err := r.checkKeyboard(s.Window, how, platform.Chord{}); err != nil {
		return plan.Plan{}, err
	}
	text, activated, reach := r.untilActivation(ctx, s, f, text)
	chosen, choiceReach := r.chosenIn(ctx, s, f.Element, byLetters(text))
	p := r.keyPlan(ctx, s, f, activated, safety.Action{
		Verb: safety.Type, Text: text, TextLength: utf8.RuneCountInString(text), Controls: chosen,
		Reach: weakest(reach, choiceReach), Unverified: how.Background && !f.Known(),
	}, plan.Input{Text: &plan.Text{Text: text, Replace: replace, Field: f.Element}})
	p.Background, p.Expect.Submits = how.Background, strings.HasSuffix(text, "\n")
	var err error
	p.Expect.Text, err = r.textEffect(ctx, s, f, replace)
	return p, cmp.Or(err, ctx.Err())
}

// untilActivation cuts text after the first character that presses something, as a space
// does on a button, or that might.
func (r *Resolver) untilActivation(ctx context.Context, s *scene.Scene, f Focus, text string) (string, []platform.Element, safety.Reach) {
	if !s.HasTree || (scene.IsField(f.Element) || scene.IsSheetCell(f.Element) && f.State.Has(platform.Editable)) && len(s.Window.Popups) == 0 {
		return text, nil, known
	}
	for i, char := range text {
		if activated, reach := r.activatedBy(ctx, s, f, step.ChordFor(char)); len(activated) > 0 || reach != known {
			return text[:i+utf8.RuneLen(char)], activated, reach
		}
	}
	return text, nil, known
}

// textEffect reads a field before typing. It gives nil where nothing can be read back.
func (r *Resolver) textEffect(ctx context.Context, s *scene.Scene, f Focus, replace bool) (*plan.TextEffect, error) {
	if !scene.IsField(f.Element) || f.Role == platform.Terminal || f.Role == platform.Password {
		return nil, nil
	}
	if replace {
		return &plan.TextEffect{Field: f.Element}, nil
	}
	before, err := r.view.Text(ctx, s.Window, f.Ref, session.MaxText)
	if errors.Is(err, platform.ErrUnsupported) {
		return nil, nil
	}
	return &plan.TextEffect{Field: f.Element, Before: scene.EvenOut(before)}, err
}
