package atspi

import (
	"context"
	"slices"

	"deskhand/platform"
)

// Choices implements platform.Tree.
func (t *Tree) Choices(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return t.readingOf(ctx, w, ref, func(r *reader, n *node) []*node {
		all := (&walk{reader: r, everything: true}).run(n)
		for _, list := range all.tables {
			r.readRows(all, list, upTo(min(r.size(list).Y, maxNodes)))
		}
		entries := slices.DeleteFunc(r.all(), func(e *node) bool {
			kind := r.kind(e)
			return kind != platform.Item && kind != platform.MenuItem || !slices.Contains(e.lineage()[1:], n)
		})
		if len(entries) == 0 {
			r.incomplete = "the drop-down does not tell its entries"
		}
		return entries
	})
}
