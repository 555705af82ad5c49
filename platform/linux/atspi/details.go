package atspi

import (
	"context"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// hintAttributes hold what an element's maker called it.
var hintAttributes = []string{"id", "class", "text-input-type", "autocomplete", "html-input-name", "name"}

// Details implements platform.Tree.
func (t *Tree) Details(ctx context.Context, w platform.Window, ref platform.Ref) (details platform.Details, err error) {
	err = t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		var hints []string
		r.askAttributes(n.path, getAttributes, func(key, value string) {
			if slices.Contains(hintAttributes, key) {
				hints = append(hints, value)
			}
		})
		r.Get(n.path, propDescription, func(d *wire.Decoder) { hints = append(hints, d.Text()) })
		if link := n.nearest(func(a *node) bool { return a.role == roleLink }); link != nil {
			r.Ask(link.path, getURI, wire.Ints(0), func(d *wire.Decoder) { details.Link = d.Text() })
		}
		if page := n.nearest((*node).isPage); page != nil {
			r.askAttributes(page.path, getDocumentAttributes, func(key, value string) {
				if key == "URI" || key == "DocURL" {
					details.Address = value
				}
			})
		}
		r.Flush()
		details.Hints = tidy(strings.Join(hints, " "))
		return nil
	})
	return details, err
}

// askAttributes makes a call that answers with pairs of strings.
func (r *reader) askAttributes(path string, m *wire.Method, each func(key, value string)) {
	r.Ask(path, m, nil, func(d *wire.Decoder) {
		d.Array(8, func() { each(d.Text(), d.Text()) })
	})
}
