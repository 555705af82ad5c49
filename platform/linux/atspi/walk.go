//go:build linux

package atspi

import (
	"image"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// walk reads a window's structure from the top down, a level to a round trip. It stops at
// web pages and large tables, which have better ways to be read than child by child.
type walk struct {
	*reader
	// everything takes in what is hidden or scrolled away.
	everything bool
	// inPage: the walk is of a long web page, and takes in its frames.
	inPage bool
	// enter, if set, can rule out what lies inside a node.
	enter func(*node) bool

	pages, tables []*node
}

// smallTable is the most children that are read one by one. Past it, finding the visible
// rows takes fewer calls.
const smallTable = 150

func (w *walk) run(from ...*node) *walk {
	for _, n := range from {
		w.expand(n)
	}
	w.Flush()
	return w
}

// visit reads n, and what is inside it.
func (w *walk) visit(n *node) {
	if n == nil {
		return
	}
	w.Ask(n.path, getState, nil, func(d *wire.Decoder) {
		n.states = readStates(d)
		mayShow := w.showing(n) || n.parent.role == roleScrollPane && n.states.has(stateVisible)
		// On a page, a wrapper with no height of its own may hold a dialog.
		open := w.inPage && len(n.parent.children) <= pageEnds && !n.parent.hidden
		mayShow = mayShow || open
		if n.states.has(stateDefunct) || !w.everything && !mayShow && !n.states.has(stateFocused) {
			return
		}
		w.askRole(n)
		if mayShow && (w.inPage || !n.parent.hidden) {
			w.askExtents(n)
		}
		w.whenShaped(n, func() {
			if n.role == 0 {
				return
			}
			w.place(n)
			if w.everything || open || !n.hidden && !n.clip.Empty() {
				w.expand(n)
			}
		})
	})
}

func (w *walk) expand(n *node) {
	switch kind := n.role.portable(); {
	case w.enter != nil && !w.enter(n), w.isLeaf(n):
	case w.inPage:
		w.Get(n.path, propChildCount, func(d *wire.Decoder) {
			if count := d.Int(); count > manyChildren {
				w.visitNear(n, min(count, maxSearched))
			} else if count > 0 {
				w.visitChildren(n)
			}
		})
	case n.role == roleDocumentWeb && w.app.browser:
		w.pages = append(w.pages, n)
	case w.app.costlyRows && !w.everything && (n.role == roleTable || n.role == roleList):
		w.visitShownRows(n)
	case kind == platform.Table || kind == platform.List:
		w.askAbilities(n)
		w.Get(n.path, propChildCount, func(d *wire.Decoder) {
			// A sheet's count overflows, and may be anything.
			if count := d.Int(); n.can.has(hasTable) && (count > smallTable || count < 0 || n.isSheet()) {
				w.tables = append(w.tables, n)
			} else {
				w.visitChildren(n)
			}
		})
	default:
		w.visitChildren(n)
	}
}

func (w *walk) visitChildren(n *node) {
	w.Ask(n.path, getChildren, nil, func(d *wire.Decoder) {
		for _, path := range w.paths(d) {
			w.visit(w.adopt(n, path))
		}
	})
}

// isLeaf reports whether asking for n's children would be a wasted call.
func (w *walk) isLeaf(n *node) bool {
	switch n.role {
	case roleSeparator, roleScrollBar, roleProgressBar, roleLevelBar, roleTerminal:
		return true
	}
	return w.app.toolkit.childless(w.reader, n) || !w.everything && w.app.toolkit.closed(n)
}

// readScreen reads the structure of all that is on screen.
func (r *reader) readScreen() {
	w := (&walk{reader: r}).run(r.roots...)
	for _, page := range w.pages {
		r.readPage(page)
	}
	for _, t := range w.tables {
		if t.isSheet() && !t.seen.Empty() {
			r.readShownSheet(t)
		} else {
			r.readTable(t, t.seen)
		}
	}
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
