package desktop

import (
	"context"
	"fmt"
	"unicode/utf8"

	"deskhand/desktop/report"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// Read gives one page of the whole text of a window or element. Pages count from 1.
func (d *Desktop) Read(ctx context.Context, window string, element, page int) (Answer, error) {
	return d.look(ctx, func(v *session.View) (Answer, error) {
		w, e, err := subject(ctx, v, window, element)
		if err != nil {
			return Answer{}, err
		}
		if e != nil && e.Role == platform.Password {
			return Answer{}, refusal.New(refusal.PasswordField, "element %d is a password field, which is never read. computer_type with secret, or ask_owner, fills it in", element)
		}
		text, source, latestFirst, err := fullText(ctx, v, w, e, page)
		if err != nil {
			return Answer{}, err
		}
		paginate := report.Paginate
		if latestFirst {
			paginate = report.PaginateBack
		}
		body, err := paginate(text, page)
		return Answer{Text: words.KnownWindow(w) + source + "\n" + body}, err
	})
}

func fullText(ctx context.Context, v *session.View, w platform.Window, e *platform.Element, page int) (text, source string, latestFirst bool, err error) {
	if e != nil && scene.IsOCR(e.Ref) {
		return e.Name, "", false, nil
	}
	if e == nil {
		s, err := v.Scene(ctx, w.ID)
		if err != nil {
			return "", "", false, err
		}
		if !s.HasTree {
			if s = v.WithOCR(ctx, s); s.Grid != nil {
				return s.GridText(), " (only what is on screen)", false, nil
			}
			return scene.JoinRows(s.Listed), " (read by OCR: only what is on screen)", false, s.NoOCR
		}
		e = new(platform.Element)
		if pane, ok := s.MainContent(); ok {
			e, source = &pane, ", "+v.Mention(s, pane)
		}
	}
	// One character past the page shows whether another follows.
	limit := min(page*report.PageBytes+1, session.MaxText)
	if latestFirst = e.Role == platform.Terminal; latestFirst {
		limit = session.MaxText
	}
	text, err = v.LongText(ctx, w, e.Ref, limit)
	if utf8.RuneCountInString(text) >= session.MaxText {
		source += fmt.Sprintf(" (cut at %d characters)", session.MaxText)
	}
	return text, source, latestFirst, err
}

// subject gives the window to look at and, if a number is given, that element as it is now.
func subject(ctx context.Context, v *session.View, window string, number int) (platform.Window, *platform.Element, error) {
	if number == 0 {
		w, err := v.ChooseToLook(ctx, window)
		return w, nil, err
	}
	shown, w, err := v.Lookup(ctx, number)
	if err != nil {
		return w, nil, err
	}
	s, err := v.Scene(ctx, w.ID)
	if err != nil {
		return w, nil, err
	}
	e, err := v.Unchanged(ctx, s, shown)
	if seen := v.Snapshot(w); seen != nil && refusal.Is(err, refusal.StaleElement) {
		s = v.WithUnsaved(ctx, v.InMode(ctx, s, v.ModeOf(w)))
		difference := report.Difference{Before: v.Numbers().CarryOver(seen.Scene, s), After: s, Current: true}
		err = amend(err, "", write(v, 0, func(p *report.Page) { p.Difference(difference) }))
		v.Remember(s, v.ModeOf(w))
	}
	return w, &e, err
}
