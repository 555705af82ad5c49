package desktop

import (
	"cmp"
	"context"
	"slices"

	"deskhand/desktop/plan"
	"deskhand/desktop/report"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/platform"
)

// changes says what changed in the windows that a call touched, and renews their snapshots.
func changes(ctx context.Context, scope *session.Scope, record plan.Record) (answer Answer, err error) {
	if len(scope.Touched) == 0 {
		return answer, nil
	}
	v, touched := scope.View, scope.Touched
	if scope.OnScreen {
		touched = []platform.WindowID{platform.WholeScreen}
	}
	answer.Text = write(v, 0, func(p *report.Page) {
		windowChanges(p, scope, touched)
		if record.Frozen != "" {
			p.Add("%s, so the result was not seen. Wait, then observe", record.Frozen)
			return
		}
		// The current window comes first, so that it has the room if there is too little.
		isCurrent := func(id platform.WindowID) bool { return id == scope.CurrentID() }
		for _, id := range slices.Concat(list.Filter(touched, isCurrent), slices.DeleteFunc(slices.Clone(touched), isCurrent)) {
			if _, closed := v.ByID(ctx, id); closed != nil {
				continue // that is said above, or it is hidden by now
			}
			var s *scene.Scene
			if s, err = v.Scene(ctx, id); err != nil {
				return
			}
			if jpeg := windowState(ctx, p, scope, record, s, len(touched) > 1); jpeg != nil {
				answer.JPEG = jpeg
			}
		}
		if line := report.Unchanged(record); p.Len() == 0 && line != "" {
			p.Add("%s", line)
		}
		for _, line := range report.Caveats(record) {
			p.Add("%s", line)
		}
	})
	return answer, err
}

// write fills a page, and notes the element numbers that the model is thereby shown.
func write(v *session.View, room int, fill func(*report.Page)) string {
	draft := v.Numbers().Draft()
	p := report.NewPage(draft, cmp.Or(room, v.Settings.ComputerUse.MaxElements))
	fill(p)
	v.Numbers().Commit(draft)
	return p.String()
}

// windowChanges names the windows that closed, and those that opened and are not about to be listed.
func windowChanges(p *report.Page, scope *session.Scope, listed []platform.WindowID) {
	v := scope.View
	for _, w := range list.Filter(scene.MissingFrom(v.Windows, scope.WindowsBefore), v.Allowed) {
		p.Add("closed %s", words.KnownWindow(w))
	}
	for _, w := range scene.MissingFrom(scope.WindowsBefore, v.Windows) {
		if !v.Allowed(w) {
			p.Add("a window opened that the owner's guards hide")
		} else if !slices.Contains(listed, w.ID) || w.ID != scope.CurrentID() {
			p.Add("opened %s", words.Window(w))
		}
	}
}

// windowState writes one window's changes, and gives its image if the model goes by images.
func windowState(ctx context.Context, p *report.Page, scope *session.Scope, record plan.Record, s *scene.Scene, among bool) []byte {
	v, w := scope.View, s.Window
	seen, current := v.Snapshot(w), w.ID == scope.CurrentID()
	if seen == nil && !current {
		return nil // a window that a batch passed through
	}
	mode, lines, repainted := v.ModeOf(w), p.Len(), record.Repainted[w.ID]
	s, p.Unfolded = v.WithUnsaved(ctx, v.InMode(ctx, s, mode)), mode != scene.TreeMode
	if scope.OnScreen {
		for _, area := range record.Repainted {
			repainted = repainted.Union(area)
		}
	}
	switch {
	case seen == nil:
		if len(scene.MissingFrom(scope.WindowsBefore, []platform.Window{w})) > 0 && w.ID != platform.WholeScreen {
			p.Add("opened, and now the current window:")
		}
		p.Listing(listing(v, s, mode))
	case scope.OnScreen && (lines > 0 || !repainted.Empty() || record.Sent == 0):
		p.Listing(listing(v, s, mode))
	default:
		p.Difference(report.Difference{Before: v.Numbers().CarryOver(seen.Scene, s), After: s, Among: among, Current: current, Keyed: record.Keyed, Dragged: record.Dragged})
		said := mode == scene.TreeMode && len(record.Results) > 0 && !slices.ContainsFunc(record.Results, func(r plan.Result) bool { return r.Selection == "" })
		if p.Len() == lines && !said && !repainted.Empty() && (lines == 0 || !among) {
			p.Add("no element changed, but pixels did in %s", words.Span(s.Space.BoxToImage(repainted)))
		}
	}
	v.Remember(s, mode)
	visual := mode == scene.NativeMode || mode == scene.TreeMode && !s.HasTree
	if current && visual && p.Len() > lines && w.State != platform.Minimized {
		return illustrate(ctx, v, p, s, false)
	}
	return nil
}
