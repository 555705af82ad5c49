package execute

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety/secret"
)

// readBackLimit is how long a field may take to show text that its application has read.
const readBackLimit = 1500 * time.Millisecond

// readBack checks that a field holds the text that was typed.
func (s *sender) readBack(ctx context.Context, before *scene.Scene, want plan.TextEffect, typed string, o *plan.Outcome) error {
	typed = scene.EvenOut(typed)
	for deadline := time.Now().Add(readBackLimit); ; {
		after, err := s.view.Text(ctx, s.window, want.Field.Ref, session.MaxText)
		switch after = scene.EvenOut(after); {
		case errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrUnsupported):
			o.ReadBack = plan.Unreadable
			return nil
		case err != nil:
			return err
		case insertedOnce(want.Before, typed, after), insertedOnce(want.Before, secret.Mask(typed), after):
			o.ReadBack = plan.Exact
			return nil
		case completed(want, typed, after):
			o.ReadBack, o.Text = plan.Completed, after
			return nil
		case time.Now().After(deadline):
			if now, _ := s.view.Focused(ctx, before); now.Ref != want.Field.Ref && scene.Acts(now) && !scene.IsField(now) && now.Role != platform.Item {
				return refusal.New(refusal.Interrupted, "the focus moved to %s, and the last keys went astray: %s holds %s. Look at what is there, then send the rest, naming its field",
					s.view.Mention(before, now), s.view.Mention(before, want.Field), words.Quote(after, words.MaxProse))
			}
			return refusal.New(refusal.TextMismatch, "after typing, %s holds %s. It may filter, reformat or limit its text; if that is wrong, type again with replace",
				s.view.Mention(before, want.Field), words.Quote(after, words.MaxProse))
		}
		if err := cmp.Or(wait.Sleep(ctx, session.PollInterval), s.view.Refresh(ctx)); err != nil {
			return err
		}
	}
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
