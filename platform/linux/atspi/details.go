//go:build linux

package atspi

import (
	"context"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// hintAttributes hold what an element's maker called it.
var hintAttributes = []string{"id", "class", "text-input-type", "autocomplete", "html-input-name"}

// Details implements platform.Tree.
func (t *Tree) Details(ctx context.Context, w platform.Window, ref platform.Ref) (details platform.Details, err error) {
	err = t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		var hints []string
		hint := func(s string) { hints = append(hints, s) }
		r.askHints(n.path, hint)
		if item := n.toolItem(); item != nil {
			r.askHints(item.path, hint)
		}
		if kind := n.role.portable(); kind == platform.Button || kind == platform.Toggle || kind == platform.Link {
			r.askIcons(n, hint)
		}
		if link := n.nearest(func(a *node) bool { return a.role == roleLink }); link != nil {
			r.Ask(link.path, getURI, wire.Ints(0), func(d *wire.Decoder) { details.Link = d.Text() })
		}
		if kind := n.role.portable(); kind == platform.Text || kind == platform.Password {
			r.Get(n.path, propCharacterCount, func(d *wire.Decoder) { details.Length, details.Counted = d.Int(), true })
		}
		// Firefox lets a frame's page take another role. It must not then pass for the page round the frame.
		if page := n.nearest(func(a *node) bool { return a.isPage() || a.parent != nil && a.parent.role == roleInternalFrame }); page != nil {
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

// askIcons gives what the pictures in a control are called.
func (r *reader) askIcons(n *node, hint func(string)) {
	r.Ask(n.path, getChildren, nil, func(d *wire.Decoder) {
		children := r.paths(d)
		for _, child := range children[:min(len(children), innerWidth)] {
			r.Ask(child, getRole, nil, func(d *wire.Decoder) {
				if role(d.Uint32()).portable() == platform.Image {
					r.Get(child, propName, func(d *wire.Decoder) { hint(d.Text()) })
					r.askHints(child, hint)
				}
			})
		}
	})
	r.askAbilities(n)
	r.Then(func() {
		if n.can.has(hasImage) {
			r.Get(n.path, propImageDescription, func(d *wire.Decoder) { hint(d.Text()) })
		}
	})
}

func (r *reader) askHints(path string, hint func(string)) {
	r.askAttributes(path, getAttributes, func(key, value string) {
		if slices.Contains(hintAttributes, key) {
			hint(value)
		} else if key == "src" && !strings.HasPrefix(value, "data:") {
			hint(value[strings.LastIndex(value, "/")+1:])
		}
	})
	r.Get(path, propDescription, func(d *wire.Decoder) {
		s := nameSources{description: d.Text()}
		r.app.toolkit.cleanSources(&s)
		hint(s.description)
	})
}

// askAttributes makes a call that answers with pairs of strings.
func (r *reader) askAttributes(path string, m *wire.Method, each func(key, value string)) {
	r.Ask(path, m, nil, func(d *wire.Decoder) {
		d.Array(8, func() { each(d.Text(), d.Text()) })
	})
}
