package execute

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
)

// readBackLimit is how long a field may take to show text that its application has read.
const readBackLimit = 1500 * time.Millisecond

const (
	// standInWidth is one character of large type, in pixels.
	standInWidth = 24
	// standInLimit is how long a stand-in gets to show the text, which some do and most never will.
	standInLimit = 300 * time.Millisecond
)

// isStandIn reports whether a field only takes the keys for a page's editor, which draws the text itself.
// Such a field is hidden or follows the caret, and holds one line at most.
func isStandIn(s *scene.Scene, field platform.Element) bool {
	return s.Lag > 0 && field.State.Has(platform.Multiline) && (field.State.Has(platform.Offscreen) || min(field.Bounds.Dx(), 4*field.Bounds.Dy()) <= standInWidth)
}

// readBack checks that a field holds the text that was typed.
func (s *sender) readBack(ctx context.Context, before *scene.Scene, want plan.TextEffect, text string, o *plan.Outcome) error {
	typed := scene.EvenOut(text[:o.Delivered])
	for deadline := time.Now().Add(readBackLimit); ; {
		after, err := s.view.Text(ctx, s.window, want.Field.Ref, session.MaxText)
		switch after = scene.EvenOut(after); {
		case errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrUnsupported):
			o.ReadBack = plan.Unreadable
			return s.explainLoss(ctx, before, want, text, o)
		case err != nil:
			return err
		case insertedOnce(want.Before, typed, after):
			o.ReadBack = plan.Exact
			return nil
		case completed(want, typed, after):
			o.ReadBack, o.Text = plan.Completed, after
			return nil
		case reformatted(want, typed, after):
			o.ReadBack, o.Text = plan.Reformatted, after
			return nil
		}
		if now, err := s.view.Scene(ctx, s.window.ID); err == nil {
			if o.Parts = passedOn(before, now, want.Field, want.Before+typed, after); o.Parts != nil {
				o.ReadBack = plan.PassedOn
				return nil
			}
		}
		if o.Changed && isStandIn(before, want.Field) && time.Until(deadline) < readBackLimit-standInLimit {
			o.ReadBack = plan.Unreadable
			return nil
		}
		if time.Now().After(deadline) {
			return s.explainMismatch(ctx, before, want, text, after, o)
		}
		if err := cmp.Or(wait.Sleep(ctx, session.PollInterval), s.view.Refresh(ctx)); err != nil {
			return err
		}
	}
}

// explainLoss tells a field that a dialog has hidden in mid-text from one that the page has made
// anew, or that went when it had its text, as one for a code does.
func (s *sender) explainLoss(ctx context.Context, before *scene.Scene, want plan.TextEffect, text string, o *plan.Outcome) error {
	sent := text[:o.Delivered]
	if focus, _ := s.view.Focused(ctx, before); scene.SameField(want.Field, focus) && insertedOnce(want.Before, scene.EvenOut(sent), scene.EvenOut(focus.Value)) {
		o.ReadBack, o.FocusMoved = plan.Exact, false
		return nil
	}
	now, err := s.view.Scene(ctx, s.window.ID)
	if err != nil || step.IsCode(text) || !o.FocusMoved && now.Dialogs() <= before.Dialogs() {
		return nil //nolint:nilerr // the window has closed too, which the answer says
	}
	// The focus was last seen in the field before the last word.
	unsure := utf8.RuneCountInString(sent[max(strings.LastIndex(sent, " "), 0):])
	return refusal.New(refusal.Interrupted, "%s went or was hidden while it was being typed into, so the last %s sent may have gone elsewhere. Look at what is there, and at the field, before sending more",
		s.view.Mention(before, want.Field), words.Count(unsure, "key"))
}

// explainMismatch says why a field does not hold what was typed.
func (s *sender) explainMismatch(ctx context.Context, before *scene.Scene, want plan.TextEffect, text, holds string, o *plan.Outcome) error {
	field, quoted := s.view.Mention(before, want.Field), words.Quote(holds, words.MaxProse)
	if now, _ := s.view.Focused(ctx, before); leftField(before, want.Field, now) {
		sent := o.Delivered
		for o.Delivered > 0 && (!utf8.ValidString(text[:o.Delivered]) || !insertedOnce(want.Before, scene.EvenOut(text[:o.Delivered]), holds)) {
			o.Delivered--
		}
		return refusal.New(refusal.Interrupted, "the focus moved to %s, where up to %s went. %s holds %s. Look at what is there, then send the rest, naming its field",
			s.view.Mention(before, now), words.Count(utf8.RuneCountInString(text[o.Delivered:sent]), "key"), field, quoted)
	}
	if idle, err := session.WithTimeout(ctx, s.backend.Input.Idle); err == nil && idle < time.Since(s.began) {
		return refusal.New(refusal.Interrupted, "a person used the mouse or keyboard meanwhile, and %s holds %s. If that is wrong, wait a moment and type again with replace", field, quoted)
	}
	return refusal.New(refusal.TextMismatch, "after typing, %s holds %s. It may filter or limit its text; if that is wrong, type again with replace", field, quoted)
}

// insertedOnce reports whether after is the old content with the text put in once, at any place
// and in place of any selection.
func insertedOnce(before, typed, after string) bool {
	if after == before && after != typed {
		return false
	}
	// Rich editors keep a last, empty line of their own.
	for _, after := range []string{after, strings.TrimSuffix(after, "\n"), after + "\n"} {
		kept := len(after) - len(typed)
		if kept < 0 || kept > len(before) {
			continue
		}
		for i := 0; i <= kept && (i == 0 || after[i-1] == before[i-1]); i++ {
			if strings.HasPrefix(after[i:], typed) && strings.HasSuffix(before, after[i+len(typed):]) {
				return true
			}
		}
	}
	return false
}

// completed reports whether a one-line field has added a suggestion, as an address bar does.
func completed(want plan.TextEffect, typed, after string) bool {
	return !want.Field.State.Has(platform.Multiline|platform.Paragraph) && typed != "" && after != want.Before &&
		(strings.HasPrefix(after, typed) || strings.HasPrefix(after, want.Before+typed))
}
