//go:build linux

package atspi

import (
	"context"

	"deskhand/platform"
)

// Choices implements platform.Tree.
func (t *Tree) Choices(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return t.readingOf(ctx, w, ref, func(r *reader, n *node) []*node {
		entries := r.entries(n)
		if len(entries) == 0 {
			// A page's own drop-down names its list, which may be anywhere.
			var lists []string
			r.askRelated(n, controllerFor, func(path string) { lists = append(lists, path) })
			r.Flush()
			for _, list := range r.attach(lists) {
				entries = append(entries, r.entries(list)...)
			}
		}
		if len(entries) == 0 {
			r.incomplete = "the drop-down does not tell its entries"
		}
		return entries
	})
}

// entries reads the items inside n.
func (r *reader) entries(n *node) (items []*node) {
	all := (&walk{reader: r, everything: true}).run(n)
	for _, list := range all.tables {
		rows := r.size(list).Y
		r.readRows(all, list, upTo(min(rows, maxNodes)), 0)
	}
	var gather func(*node)
	gather = func(parent *node) {
		for _, child := range parent.children {
			if kind := r.kind(child); kind == platform.Item || kind == platform.MenuItem {
				items = append(items, child)
			}
			gather(child)
		}
	}
	gather(n)
	if r.app.recyclesRows && len(items) >= recycledRows {
		r.incomplete = "the drop-down tells only some of its entries"
	}
	return items
}
