package desktop

import (
	"cmp"
	"context"
	"slices"

	"deskhand/desktop/report"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/internal/list"
	"deskhand/platform"
)

// search finds what matches a listing's query off screen: elements, and lines of long texts.
func search(ctx context.Context, v *session.View, l *report.Listing, room int) {
	s := l.Scene
	l.Offscreen, l.SearchIncomplete = v.FindOffscreen(ctx, s, l.Query, room+1)
	matched := len(l.Offscreen) > 0 || slices.ContainsFunc(s.Listed, func(e platform.Element) bool { return scene.Mentions(e, l.Query) })
	texts := list.Filter(s.LongTexts(), func(e platform.Element) bool {
		// All of a table or a web page is in its elements. Its text only adds what lies
		// past the end of that search, or spans several of them.
		switch {
		case e.Role == platform.Table || slices.ContainsFunc(s.Listed, func(cell platform.Element) bool { return scene.IsSheetCell(cell) && s.Within(cell, e.Ref) }):
			return !matched && l.SearchIncomplete != ""
		case e.Role == platform.Document && s.Lag > 0:
			return !matched
		}
		return true
	})
	found, incomplete := v.SearchText(ctx, s, l.Query, texts...)
	l.SearchIncomplete = cmp.Or(l.SearchIncomplete, incomplete)
	for _, f := range found {
		l.Passages = append(l.Passages, report.Passage(f))
	}
}
