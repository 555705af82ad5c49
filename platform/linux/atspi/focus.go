//go:build linux

package atspi

import (
	"context"
	"fmt"
	"slices"

	"deskhand/platform"
)

var errNoFocus = fmt.Errorf("the focus is %w: no element of this window has it", platform.ErrGone)

// Focused implements platform.Tree.
func (t *Tree) Focused(ctx context.Context, w platform.Window) (e platform.Element, err error) {
	err = t.with(ctx, w, func(r *reader) error {
		n := r.focused()
		if n == nil {
			return errNoFocus
		}
		if n.isDatePart() {
			n = n.nearest((*node).isDate)
		}
		r.describe([]*node{n})
		e = r.element(n)
		r.leaveTrail(n)
		e.State |= platform.Focused
		return nil
	})
	return e, err
}

// focused finds the node that keys go to.
func (r *reader) focused() *node {
	w := (&walk{reader: r}).run(r.roots...)
	if n := r.focusIn(w); n != nil {
		return n
	}
	// The focus may have been scrolled out of sight.
	r.forget()
	w = &walk{reader: r, everything: true, enter: func(n *node) bool {
		return n.states.has(stateVisible) && n.role.portable() != platform.Menu && n.role != roleComboBox
	}}
	return r.focusIn(w.run(r.roots...))
}

// forget drops all but the roots, for another walk.
func (r *reader) forget() {
	clear(r.nodes)
	for _, n := range r.roots {
		n.children, r.nodes[n.path] = nil, n
	}
}

func (r *reader) focusIn(w *walk) (focus *node) {
	for _, page := range w.pages {
		if page.hidden {
			continue
		}
		if r.isLong(page) {
			r.readPage(page)
			if slices.ContainsFunc(r.all(), func(n *node) bool { return (n.web || n == page) && n.states.has(stateFocused) }) {
				continue
			}
		}
		// Asking for one lets the browser stop early, but a frame may share the focus with its content.
		if found := r.attach(r.matches(page, rule{states: stateFocused}, 1)); len(found) > 0 && !isControl(r.kind(found[0])) {
			r.attach(r.matches(page, rule{states: stateFocused}, maxNodes))
		}
	}
	for _, t := range w.tables {
		if t.states.has(stateFocused) || r.app.focusMarksCurrent {
			r.readActiveCell(t)
			r.blankActiveCell(t)
		}
	}
	best, tied := noClaim, false
	for _, n := range r.onceEach(r.all(), w.tables) {
		if c := r.claim(n); c > noClaim && c >= best {
			focus, best, tied = n, c, c == best
		}
	}
	if tied && best == currentItem {
		return nil
	}
	return focus
}

// claim is how strongly a node claims the keys. Several nodes often say that they are
// focused, and an open menu takes the keys though the focus stays where it was.
type claim int

const (
	noClaim claim = iota
	currentItem
	focusedContainer
	focusedControl
	focusedField
	browserControl
	openMenu
	highlightedItem
)

func (r *reader) claim(n *node) claim {
	kind := n.role.portable()
	lit := n.states.has(stateSelected | stateFocused)
	// A menu in the bar may stay lit after it has closed.
	inner := r.app.innerMenus && (n.popup || n.states.has(stateChecked))
	switch menus := (len(r.window.Popups) > 0 || inner) && n.onScreen(); {
	case menus && n.popup && lit && (kind == platform.MenuItem || kind == platform.Menu && n.parent != nil && n.parent.role == roleMenu):
		return highlightedItem
	case menus && kind == platform.Menu && (lit || n.popup && (n.parent == nil || n.parent.role != roleMenu)):
		return openMenu
	case !n.states.has(stateFocused) || n.role == roleDocumentWeb && n.extents.Empty():
		return noClaim
	case r.marksCurrent(n):
		if kind == platform.Tab {
			return noClaim
		}
		return currentItem
	case r.takesFocusFromPage(n):
		return browserControl
	case r.app.proxiesShareFocus && n.onScreen() && (kind == platform.Text || kind == platform.Password || kind == platform.Terminal):
		return focusedField
	case isControl(r.kind(n)):
		return focusedControl
	}
	return focusedContainer
}

// takesFocusFromPage reports whether the keys go to n, one of a browser's own controls,
// whatever the page claims.
func (r *reader) takesFocusFromPage(n *node) bool {
	return r.app.pageKeepsFocus && !n.web && n.states.has(stateFocused) && n.onScreen() && isControl(r.kind(n))
}

// readActiveCell reads enough of a large table to take in its focused cell.
func (r *reader) readActiveCell(t *node) {
	if t.isSheet() && r.markActiveCell(t) {
		return
	}
	if r.readTable(t, t.seen); t.isSheet() {
		r.markCells(t)
	}
}
