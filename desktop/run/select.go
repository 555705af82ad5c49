package run

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// maxExtensions is one round of keys to reach a selection's end, and a few for characters that
// take other than one key each.
const maxExtensions = 4

func (r *runner) selectText(ctx context.Context, s step.Select) (result plan.Result, err error) {
	t, err := r.resolver.Locate(ctx, s.Target, resolve.Approach{}, takesText)
	if err == nil && t.Element != nil && !scene.Mentions(*t.Element, s.Text) {
		t, err = r.resolver.Captioned(ctx, t, resolve.Approach{}, scene.IsField)
	}
	if err != nil {
		return result, err
	}
	found, err := r.resolver.Phrase(ctx, t, s)
	if err != nil {
		return result, err
	}
	result.Window, result.Targets = t.Scene.Window, []plan.Named{r.view.Name(t.Scene, found.In)}
	if err := r.focusHolder(ctx, t.Scene, found); err != nil {
		return result, err
	}
	switch s.Caret {
	case step.Before:
		found.End = found.Start
	case step.After:
		found.Start = found.End
	}
	now, err := r.selectPhrase(ctx, t.Scene, found)
	switch {
	case err != nil:
		return result, err
	case now.Text != found.Passage.Text && (now.Selection == nil || now.Text[now.Selection.Start:now.Selection.End] != found.Passage.Text[found.Start:found.End] || s.Caret != ""):
		return result, refusal.New(refusal.StaleElement, "the text changed while it was being selected in. Call again")
	case now.Selection == nil:
		return result, refusal.New(refusal.Unavailable, "%s does not let its text be selected so. Use computer_double_click or computer_drag", words.Target(result.Targets[0]))
	case now.Text == found.Passage.Text && *now.Selection != found.Span:
		return result, refusal.New(refusal.TextMismatch, "the selection or caret is now %s, which is not what was asked for. Select fewer words, or use computer_drag", words.InContext(now.Text, *now.Selection))
	}
	result.Selection = words.InContext(now.Text, *now.Selection)
	return result, nil
}

// focusHolder gives the focus to the field that holds a phrase, so that keys then act on the selection.
func (r *runner) focusHolder(ctx context.Context, s *scene.Scene, found resolve.Phrase) error {
	field := found.In
	if run, ok := list.First(found.Passage.Runs, func(run platform.Run) bool { return run.End > found.Start }); ok {
		if e, err := r.view.Element(ctx, s, run.Ref); err == nil && scene.IsField(e) && !e.State.Has(platform.Paragraph) {
			field = e
		}
	}
	f, err := r.resolver.Focus(ctx, s, nil)
	switch {
	case err != nil || holdsFocus(s, field, f):
		return err
	case field.Role == platform.Document && !scene.IsField(field):
		_, err := r.focusOn(ctx, s, field) // the browser's own bar may have it
		return err
	case !scene.IsField(field):
		return nil
	}
	t, err := r.resolver.Reach(ctx, s, field, resolve.Approach{})
	if err != nil {
		return err
	}
	return (&typist{r: r, window: s.Key()}).focusField(ctx, t)
}

// selectPhrase asks the toolkit, takes the selection on by keys if that stops short, and gives the passage as it then is.
func (r *runner) selectPhrase(ctx context.Context, s *scene.Scene, found resolve.Phrase) (now platform.Passage, err error) {

	until := func(done func(platform.Span) bool) error {
		_, err := r.await(ctx, func() (bool, error) {
			now, err = r.view.Passage(ctx, s.Window, found.In.Ref)
			return now.Selection != nil && done(*now.Selection), err
		})
		return err
	}
	if s, err = r.view.Scene(ctx, s.Window.ID); err != nil {
		return now, err
	}
	if _, err = r.execute(ctx, r.resolver.Select(ctx, s, found.In, found.Span)); errors.Is(err, platform.ErrUnsupported) && !s.Browser && found.In.Role == platform.Text {
		now, err = r.walkCaret(ctx, s, found)
	}
	if err != nil {
		return now, err
	}
	runEnds := func(at int) bool {
		return slices.ContainsFunc(found.Passage.Runs, func(run platform.Run) bool { return run.End == at })
	}
	err = until(func(got platform.Span) bool {
		return got == found.Span || got.Start == found.Start && got.End < found.End && (!s.Browser || runEnds(got.End))
	})
	for range maxExtensions {
		if err != nil || now.Text != found.Passage.Text || now.Selection == nil || now.Selection.Start != found.Start || now.Selection.End == found.End || found.Start == found.End {
			break
		}
		from, to, key := now.Selection.End, found.End, platform.KeyRight
		if from > to {
			from, to, key = to, from, platform.KeyLeft
		}
		if err = r.tap(ctx, s, platform.Chord{Modifiers: platform.Shift, Key: key}, utf8.RuneCountInString(now.Text[from:to])); err == nil {
			err = until(func(got platform.Span) bool { return got == found.Span })
		}
	}
	return now, err
}
