//go:build linux

package atspi

import (
	"image"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

func (r *reader) topLevels() (tops []*node) {
	r.Ask(rootPath, getChildren, nil, func(d *wire.Decoder) {
		for _, path := range r.paths(d) {
			n := &node{path: path}
			tops = append(tops, n)
			r.askState(n)
			r.askShape(n)
			r.Get(path, propName, func(d *wire.Decoder) { n.name = d.Text() })
		}
	})
	r.Flush()
	return tops
}

// choose sets the reader's top-level, space and pop-ups.
func (r *reader) choose(tops []*node, known *bindings, owns bool) error {
	best, tied := 0, false
	for _, n := range tops {
		f := r.fit(n)
		score := r.likeness(n, f, known.owner(r.app, n.path, r.window.ID), owns)
		if score > best {
			best, tied, r.top, r.space = score, false, n, f.space
		} else if score == best {
			tied = true
		}
	}
	switch {
	case best == 0:
		return errNotInTree
	case tied:
		return errLookalikes
	}
	r.app.scale = r.space.scale
	r.roots, r.tops = []*node{r.top}, tops
	if owns {
		tops = append(tops, r.app.toolkit.strayPopups(r)...)
	}
	for _, popup := range slices.Backward(r.window.Popups) {
		for _, n := range tops {
			if r.showing(n) && n.role != roleToolTip && !slices.Contains(r.roots, n) && r.isPopup(n, popup) {
				r.roots = append(r.roots, n)
			}
		}
	}
	for _, n := range r.roots {
		r.nodes[n.path] = n
		r.place(n)
	}
	return nil
}

// alike reports whether two outlines are of one pop-up, with and without its shadow.
func alike(a, b image.Rectangle) bool {
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	return 3*area(a.Intersect(b)) > area(a.Union(b))
}

// likeness scores a top-level as the reader's window; 0 rules it out. Each sign outweighs
// all those after it.
func (r *reader) likeness(n *node, f fit, boundTo platform.WindowID, owns bool) (score int) {
	w := r.window
	bound, free := boundTo == w.ID, boundTo == platform.WholeScreen
	titled := n.name == w.Title || w.Title != "" && r.app.longTitles && strings.HasPrefix(n.name, w.Title)
	if r.wayland != nil {
		f.position = f.size && r.resembles(n, bound, free)
	}
	placed := f.position || f.size && r.app.relative
	switch {
	case n.role == 0 || n.states.has(stateDefunct):
		return 0
	case !owns && (!titled || !placed):
		return 0
	case !bound && !f.position && (!titled || !f.size && !free):
		return 0
	}
	active := n.states.has(stateActive)
	for _, sign := range []bool{r.showing(n), f.position, f.size, bound, titled, active == w.Focused, free, true} {
		score <<= 1
		if sign {
			score++
		}
	}
	return score
}
