package replay

import (
	"context"
	"slices"
	"unicode/utf8"

	"deskhand/desktop/record"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/trace"
)

// maxOffscreen bounds a look off screen, where a short name could match thousands.
const maxOffscreen = 300

// matching gives those of a window's elements that fit a selector, leaving its Nth aside.
func matching(ctx context.Context, v *session.View, s *scene.Scene, elements []platform.Element, want trace.Selector) []platform.Element {
	name, value, near := trace.Matcher(want.Name), trace.Matcher(want.Value), trace.Matcher(want.Context)
	return list.Filter(elements, func(e platform.Element) bool {
		if want.Role != "" && record.RoleOf(e) != want.Role && string(e.Role) != want.Role || !name(e.Name) || want.State != "" && !record.InState(e, want.State) {
			return false
		}
		if want.Value != "" && utf8.RuneCountInString(e.Value) >= platform.MaxValue {
			e.Value, _ = v.Text(ctx, s.Window, e.Ref, session.MaxText) // unread, it matches nothing
		}
		return (want.Value == "" || value(e.Value)) && (want.Context == "" || slices.ContainsFunc(s.Contexts(e), near))
	})
}

// offscreen gives the elements that fit a selector and are scrolled away. Nothing says what stands
// beside those, so a selector with a context has none.
func offscreen(ctx context.Context, v *session.View, s *scene.Scene, want trace.Selector) []platform.Element {
	text := trace.Literal(want.Name)
	if text == "" {
		text = trace.Literal(want.Value)
	}
	if text == "" || want.Context != "" || !s.HasTree || s.ByOCR {
		return nil
	}
	hidden, _ := v.FindOffscreen(ctx, s, text, maxOffscreen)
	return matching(ctx, v, s, slices.DeleteFunc(hidden, scene.IsMenuPart), want)
}
